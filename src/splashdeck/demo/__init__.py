"""The offline tour's sample project and scripted agent."""

"""The engine for the Agent Client Protocol, in versions 1 and 2."""

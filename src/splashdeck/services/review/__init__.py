"""Looking over a session's work, and sending it on."""

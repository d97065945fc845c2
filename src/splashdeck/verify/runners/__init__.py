"""Gets the result of each test out of a check, which is any shell command and runs unchanged."""

"""Going back to before a prompt: its files, its conversation, or both."""

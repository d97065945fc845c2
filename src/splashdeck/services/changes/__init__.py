"""What a session has changed: its diffs, comments on them, and taking a change back."""

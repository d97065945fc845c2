"""Git, through its own program: snapshots, diffs, worktrees and landing."""

"""Tasks: the one loop of attempt, snapshot, verify and decide, and the landing that may follow."""

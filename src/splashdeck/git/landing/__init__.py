"""The git side of landing: the queue, the merge, the commit, and moving a branch together with its checkout."""

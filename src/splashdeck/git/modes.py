"""Git's modes for what a tree holds."""

PLAIN, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
NO_MODE = "000000"
"""In a diff, of the side that has nothing."""

"""The folders that the user has added, their own files, and choosing one."""

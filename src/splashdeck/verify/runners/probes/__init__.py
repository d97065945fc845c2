"""Code that runs inside a check, and writes a journal of what its test runners do.

The folder is copied for each run, as the package `_splashdeck`. It imports nothing but the standard library and
itself. What pytest and unittest load runs in the project's Python, from 3.7 on; the rest runs in ours.
"""

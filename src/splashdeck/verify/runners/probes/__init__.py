"""Code that runs inside a check, and writes a journal of what its test runners do.

The folder is copied for each run, as the package `_splashdeck`. It runs in the project's Python, from 3.7 on, so it
imports nothing but the standard library and itself.
"""

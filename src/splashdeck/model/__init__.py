"""Frozen structs and pure rules. Nothing here does I/O."""

"""Runs checks against a snapshot, in a checkout of its own."""

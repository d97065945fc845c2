"""Checking the checks: which files steer them, and what their runs show beside the base's."""

"""The manual, read as its reader would, and a machine on which to type its commands."""

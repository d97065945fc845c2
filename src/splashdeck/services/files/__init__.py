"""Browsing, reading and watching the files of sessions."""

"""Confining a program: one description, enforced by bubblewrap on Linux and by Seatbelt on macOS."""

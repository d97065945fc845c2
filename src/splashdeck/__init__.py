"""One deck for all of a programmer's coding agents."""

__version__ = "0.4.0"

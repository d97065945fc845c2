"""The daemon: wiring, transport and sign-in."""

"""Which agents exist, and how each is started on this machine."""

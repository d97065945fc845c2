"""Finding sessions, and naming, pinning and exporting them."""

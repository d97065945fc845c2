"""The one API: typed commands and events, and the client that sends them."""

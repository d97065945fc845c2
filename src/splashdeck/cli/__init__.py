"""The command line. It draws and asks; the daemon decides."""

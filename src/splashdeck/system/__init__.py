"""The operating system: folders, configuration, processes, JSON-RPC, and text that is safe to keep or show."""

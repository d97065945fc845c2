"""The user's shells."""

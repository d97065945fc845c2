"""The landing queue: verified work onto its branch, one at a time for each repository, and back again."""

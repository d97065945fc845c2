"""Putting sessions away, bringing them back, and deleting them."""

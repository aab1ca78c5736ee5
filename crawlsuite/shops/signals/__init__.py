"""Cheap signs that a product is unchanged, and how far each has earned a shop's trust."""

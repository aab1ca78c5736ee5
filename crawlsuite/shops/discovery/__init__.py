"""The ways of finding a shop's products."""

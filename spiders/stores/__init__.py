"""The shops. Each is a few declarations on the base spider."""

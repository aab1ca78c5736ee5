"""The attorney directory. A city is a few declarations on the base spider."""

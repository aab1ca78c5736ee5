"""The text of a list of links."""

"""The text of links."""

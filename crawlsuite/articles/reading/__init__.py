"""The text and details of an article, out of whatever a server sent."""

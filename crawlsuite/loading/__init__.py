"""Price lists and other tables in."""

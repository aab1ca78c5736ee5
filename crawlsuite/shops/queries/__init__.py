"""The SQL of shops."""

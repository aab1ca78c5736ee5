"""Every attorney of a city."""

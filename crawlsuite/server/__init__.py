"""`serve`: the report on loopback, live, with buttons."""

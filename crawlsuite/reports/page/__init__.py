"""The HTML report: one file, whose script draws it from embedded JSON."""

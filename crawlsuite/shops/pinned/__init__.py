"""Reading a shop's pages with its selectors."""

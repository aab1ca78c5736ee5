"""Reads a product from any shop's page, with no selectors."""

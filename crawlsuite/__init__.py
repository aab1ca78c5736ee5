"""Crawls that say how complete they were, and never damage good data."""

__version__ = "0.1.0"

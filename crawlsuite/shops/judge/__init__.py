"""Decides what a crawl may change. It touches no network and no database."""

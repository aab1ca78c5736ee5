"""The directories that can be crawled."""

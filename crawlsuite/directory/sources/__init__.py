"""The directories that can be crawled, one file each."""

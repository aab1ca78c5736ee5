"""Competent versions of the alternatives, each run as a process of its own."""

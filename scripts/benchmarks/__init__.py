"""Whole commands, timed beside their peers."""

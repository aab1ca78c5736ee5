"""Tells the user what has changed for their products: once, and at each of their addresses."""

from crawlsuite.reports.alerts.report import report_changes

__all__ = ["report_changes"]

"""The SQL of reports and exports."""

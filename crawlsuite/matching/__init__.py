"""Which products are the same. No database or engine."""

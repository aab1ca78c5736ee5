"""Page in, values out. No network, database or engine."""

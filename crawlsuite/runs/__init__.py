"""A run's lock, checkpoints, account and exit status."""

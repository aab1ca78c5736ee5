"""ZeroMQ message → job in the database → scrapyd, or the warm matcher."""

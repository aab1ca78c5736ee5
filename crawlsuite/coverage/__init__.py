"""What a crawl has covered, and what follows from that. No network, database or engine."""

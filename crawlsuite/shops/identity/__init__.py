"""Whether two pages are one product: within a crawl, and from one crawl to the next."""

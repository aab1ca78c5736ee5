"""The worker processes that run the text extractor, shared by every crawl in this process."""

import os
from functools import cache

from crawlsuite.runs.workers import MAX_WORKERS, Workers


@cache
def readers() -> Workers:
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    warm_up = "read_page", b"<p>Ready.</p>", "text/html", ""
    return Workers("crawlsuite.articles.reading.page", count, warm_up)

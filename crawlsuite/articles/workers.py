"""The worker processes that run the text extractor, shared by every crawl in this process."""

from functools import cache

from crawlsuite.runs.workers import MAX_WORKERS, Workers, cores


@cache
def readers() -> Workers:
    count = min(cores(), MAX_WORKERS)
    warm_up = "read_page", b"<p>Ready.</p>", "text/html", ""
    return Workers("crawlsuite.articles.reading.page", count, warm_up)

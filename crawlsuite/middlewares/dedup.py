"""Fetches each product or person once per run, whichever URL leads to it."""

from collections.abc import Hashable
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from crawlsuite.middlewares.errors import Duplicate


class Dedup:
    """Drops a request whose `meta["dedup_key"]` another request has claimed."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._claimed: set[Hashable] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        ensure_wanted(self._crawler, request)
        key = request.meta.get("dedup_key")
        # Retries and redirects inherit the claim along with the rest of the meta.
        if key is None or request.meta.get("dedup_claim") == key:
            return
        if key in self._claimed:
            self._crawler.stats.inc_value("dedup/duplicate")
            raise Duplicate
        self._claimed.add(key)
        request.meta["dedup_claim"] = key


def ensure_wanted(crawler: Crawler, request: Request) -> None:
    """Let the spider withdraw one of its requests that has been waiting in a queue."""
    still_wanted = getattr(crawler.spider, "still_wanted", None)
    if still_wanted and not request.meta.get("housekeeping") and not still_wanted(request):
        crawler.stats.inc_value("dedup/withdrawn")
        raise Duplicate("no longer wanted")

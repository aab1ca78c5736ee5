"""A wait that does not hold up a crawl that has been told to stop."""

import asyncio
from time import monotonic

from scrapy.crawler import Crawler

from crawlsuite.middlewares.errors import FetchError


async def wait_until(crawler: Crawler, moment: float) -> None:
    """`moment` is on the clock of `time.monotonic`."""
    while (remaining := moment - monotonic()) > 0:
        ensure_running(crawler)
        await asyncio.sleep(min(remaining, 0.25))


def ensure_running(crawler: Crawler) -> None:
    slot = crawler.engine._slot
    if slot is None or slot.closing:
        raise FetchError("the crawl was stopped")

"""Waits that do not hold up a crawl that has been told to stop."""

import asyncio
from contextlib import suppress
from time import monotonic

from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler

from crawlsuite.middlewares.errors import FetchError

_GLANCE = 0.25  # Seconds between looks at the engine.
_OVER = EngineState.SPIDER_CLOSING, EngineState.STOPPING, EngineState.STOPPED


async def wait_until(crawler: Crawler, moment: float) -> None:
    """`moment` is on the clock of `time.monotonic`."""
    while (remaining := moment - monotonic()) > 0:
        ensure_running(crawler)
        await asyncio.sleep(min(remaining, _GLANCE))


async def wait_for(crawler: Crawler, event: asyncio.Event) -> None:
    while not event.is_set():
        ensure_running(crawler)
        with suppress(TimeoutError):
            await asyncio.wait_for(event.wait(), _GLANCE)


def ensure_running(crawler: Crawler) -> None:
    if crawler.engine.state in _OVER:
        raise FetchError("the crawl was stopped")

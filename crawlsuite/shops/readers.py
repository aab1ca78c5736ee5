"""Shares the reading of pages with worker processes, once a crawl is held up by its own core."""

import time
from functools import cache

from crawlsuite.runs.workers import MAX_WORKERS, ReadingFailed, Workers, cores
from crawlsuite.shops.visit import Visit

_TRIAL = 150  # Pages. A smaller crawl is over before a worker is ready.
_BUSY = 0.7  # Of a core. A crawl that uses less is waiting for the shop.
_IN_HAND = 12  # Pages a worker. Reading the rest here keeps the downloads from running ahead.
_PATIENCE = 30  # Seconds.


class Readers:
    def __init__(self) -> None:
        self._workers: Workers | None = None
        self._pages = 0
        self._since = time.monotonic(), time.process_time()

    async def read(self, visit: Visit) -> None:
        """If no worker is free, the page is left to be read here when it is asked for."""
        if visit.is_pinned:  # Selectors read a page in the time that it takes to send it.
            return
        self._pages += 1
        if self._pages % _TRIAL == 0 and self._is_busy():
            self._workers = shared_workers()
        workers = self._workers
        if workers and workers.in_hand < _IN_HAND * workers.count:
            page = visit.html, visit.url, visit.use_platforms
            try:
                visit.read_apart = await workers.call(_PATIENCE, "read_any_product", *page)
            except ReadingFailed:
                self._workers = None  # Until the next trial, or each page might start a process.

    def _is_busy(self) -> bool:
        (then, cpu_then), self._since = self._since, (time.monotonic(), time.process_time())
        now, cpu = self._since
        return cpu - cpu_then > _BUSY * (now - then)


@cache
def shared_workers() -> Workers | None:
    """For every shop that this process crawls."""
    count = min(cores() - 1, MAX_WORKERS)
    return Workers("crawlsuite.shops.any_page", count) if count else None

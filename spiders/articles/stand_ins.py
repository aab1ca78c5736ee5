"""Fetches the home pages and sections that doubtful pages are compared with, each once."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic

from crawlsuite.articles.reading.outcome import Reading
from crawlsuite.articles.soft_404s import Original, is_copy, possible_originals

_FRESH_SECONDS = 300  # A home page changes while a long crawl goes on.

Fetch = Callable[[str, bool], Awaitable[Original | None]]


class StandIns:
    def __init__(self, fetch: Fetch) -> None:
        """`fetch` reads the page at an address, in the browser or not."""
        self._fetch = fetch
        self._originals: dict[tuple[str, bool], asyncio.Future[Original | None]] = {}
        self._since = monotonic()

    async def place_shown(self, url: str, reading: Reading, *, rendered: bool) -> str | None:
        """What the page at `url` is, if it is a copy of the home page or of a section."""
        for address, place in possible_originals(url, reading).items():
            original = await self._original(address, rendered)
            if original and is_copy(url, reading, original):
                return place
        return None

    def _original(self, address: str, rendered: bool) -> Awaitable[Original | None]:
        if monotonic() - self._since > _FRESH_SECONDS:
            self._originals, self._since = {}, monotonic()
        if (key := (address, rendered)) not in self._originals:
            self._originals[key] = asyncio.ensure_future(self._fetch(address, rendered))
        return self._originals[key]

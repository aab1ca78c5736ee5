"""The download handler: what has to happen at the moment a request leaves.

A middleware sees a request before it queues for its host's slot. By the time it is sent, the host
may have asked for a pause, or the spider may no longer want it.
"""

from typing import TYPE_CHECKING, Self, cast

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.middlewares.dedup import ensure_wanted
from crawlsuite.middlewares.guard import AddressGuard
from crawlsuite.middlewares.http import HttpClient
from crawlsuite.middlewares.origins import endpoint
from crawlsuite.middlewares.pacing import Pacing
from crawlsuite.middlewares.robots import Robots

if TYPE_CHECKING:
    from crawlsuite.middlewares.browser.pool import BrowserPool

_open_handlers: dict[Crawler, "Handler"] = {}


class Handler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._guard = crawler.get_downloader_middleware(AddressGuard) or AddressGuard(crawler)
        self._robots = crawler.get_downloader_middleware(Robots)
        self._pacing = Pacing(crawler)
        self._named_handlers = crawler.settings.getdict("DOWNLOAD_HANDLERS_BY_NAME")
        self._clients: dict[bool, HttpClient] = {}
        self._browsers: BrowserPool | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Scrapy asks for a handler per scheme, but http and https share one browser pool."""
        if crawler not in _open_handlers:
            _open_handlers[crawler] = cls(crawler)
        return cast(Self, _open_handlers[crawler])

    async def download_request(self, request: Request) -> Response:
        send = self._in_browser if request.meta.get("in_browser") else self._over_http
        return await self._pacing.run(request, send)

    async def close(self) -> None:
        _open_handlers.pop(self.crawler, None)
        for client in self._clients.values():
            await client.close()
        if browsers := self._browsers:
            self._browsers = None
            await browsers.close()

    async def _over_http(self, request: Request) -> Response:
        await self._before_sending(request)
        if (own := f"own-{urlparse_cached(request).scheme}") in self._named_handlers:
            return await self._through(own, request)
        is_proxied = bool(request.meta.get("proxy"))
        if is_proxied:
            await self._guard.check_proxied(*endpoint(urlparse_cached(request)))
        if is_proxied not in self._clients:
            self._clients[is_proxied] = HttpClient(
                self.crawler, None if is_proxied else self._guard
            )
        return await self._clients[is_proxied].download_request(request)

    async def _through(self, own_handler: str, request: Request) -> Response:
        """The project's handler picks the address for itself, as a proxy does."""
        await self._guard.check_proxied(*endpoint(urlparse_cached(request)))
        assert self.crawler.engine
        request.meta["download_handler"] = own_handler
        try:
            return await self.crawler.engine.downloader.handlers.download_request_async(request)
        finally:
            del request.meta["download_handler"]

    async def _in_browser(self, request: Request) -> Response:
        if self._browsers is None:
            from crawlsuite.middlewares.browser.pool import BrowserPool

            self._browsers = BrowserPool(self.crawler, self._guard, self._before_sending)
        visit = request.meta["visit"] = await self._browsers.visit(request)
        return visit.response

    async def _before_sending(self, request: Request) -> None:
        ensure_wanted(self.crawler, request)
        if self._robots:
            await self._robots.keep_delay(request)

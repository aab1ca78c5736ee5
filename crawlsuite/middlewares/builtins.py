"""Some of Scrapy's middlewares, made to cost nothing where they have nothing to do."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlsuite.middlewares.blocks import block_in

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

_LARGEST_STUB_BYTES = 16 * 1024


class StubRefresh(MetaRefreshMiddleware):
    """Follows a meta refresh only from a page small enough to be a forwarding stub."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if len(response.body) > _LARGEST_STUB_BYTES or block_in(response):
            return response
        return super().process_response(request, response)


class Cookies:
    """Scrapy's cookie jars, which are slow to import, from the first cookie on."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        self._crawler = crawler
        self._in_use = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def _jars(self) -> "CookiesMiddleware":
        from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

        self._in_use = True
        return CookiesMiddleware.from_crawler(self._crawler)

    def process_request(self, request: Request) -> None:
        if self._in_use or request.cookies:
            self._jars.process_request(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self._jars.process_response(request, response)
        return response

"""Zyte's middleware, fitted to this Scrapy and to our timeouts."""

from scrapy import Request
from scrapy.http import Response
from scrapy_zyte_smartproxy import ZyteSmartProxyMiddleware  # type: ignore[import-untyped]


class Zyte(ZyteSmartProxyMiddleware):  # type: ignore[misc]
    def process_request(self, request: Request) -> None:
        timeout = request.meta["download_timeout"]
        super().process_request(request, self.spider)
        request.meta["download_timeout"] = timeout

    def process_response(self, request: Request, response: Response) -> Request | Response:
        result: Request | Response = super().process_response(request, response, self.spider)
        return result

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A dead proxy is left to our back-off, which gives up where Zyte's waits for minutes."""

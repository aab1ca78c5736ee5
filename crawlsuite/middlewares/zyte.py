"""Zyte's middleware, fitted to this Scrapy and to our back-off."""

from scrapy import Request
from scrapy.http import Response
from scrapy_zyte_smartproxy import ZyteSmartProxyMiddleware  # type: ignore[import-untyped]


class Zyte(ZyteSmartProxyMiddleware):  # type: ignore[misc]
    def process_request(self, request: Request) -> None:
        """Zyte retries a page by itself, so its plugin sets a long timeout. A budget caps it."""
        super().process_request(request, self.spider)
        if budget := request.meta.get("retry_budget"):
            request.meta["download_timeout"] = min(budget, request.meta["download_timeout"])

    def process_response(self, request: Request, response: Response) -> Request | Response:
        result: Request | Response = super().process_response(request, response, self.spider)
        return result

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A dead proxy is left to our back-off, which gives up where Zyte's waits for minutes."""

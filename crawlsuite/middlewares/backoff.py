"""Scrapy's retries, spaced out."""

import random

from scrapy import Request
from scrapy.downloadermiddlewares.retry import RetryMiddleware, get_retry_request
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.settings import BaseSettings

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.blocks import block_in, retry_after
from crawlsuite.middlewares.errors import describe_status

_PASSING = (Block.RATE_LIMIT, Block.ORIGIN)


def backoff_delay(settings: BaseSettings, failures: int) -> float:
    """Doubles with each failure. The jitter keeps requests that failed together apart."""
    ceiling = settings.getfloat("BACKOFF_BASE") * 2.0 ** min(failures - 1, 30)
    return min(ceiling, settings.getfloat("BACKOFF_MAX")) * random.uniform(0.5, 1)


class Backoff(RetryMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        block = block_in(response)
        is_passing = (
            response.status in self.retry_http_codes if block is None else block in _PASSING
        )
        if not is_passing or request.meta.get("dont_retry"):
            return response
        wait = retry_after(response)
        if wait > self.crawler.settings.getfloat("BACKOFF_MAX"):
            return response
        return self._later(request, describe_status(response), wait) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:  # type: ignore[override]
        if not isinstance(exception, self.exceptions_to_retry) or request.meta.get("dont_retry"):
            return None
        # A timeout has already been a long wait, so it gets one more try and no more.
        if isinstance(exception, DownloadTimeoutError) and "max_retry_times" not in request.meta:
            if request.meta.get("timed_out") or "retry_budget" in request.meta:
                return None
            request.meta["timed_out"] = True
        return self._later(request, exception)

    def _later(
        self, request: Request, reason: str | Exception, at_least: float = 0
    ) -> Request | None:
        """With `meta["retry_budget"]`, all tries and pauses together get that many seconds."""
        assert self.crawler.spider
        retry = get_retry_request(
            request,
            spider=self.crawler.spider,
            reason=reason,
            priority_adjust=request.meta.get("priority_adjust"),
            give_up_log_level=request.meta.get("give_up_log_level"),
        )
        if retry is None:
            return None
        meta = retry.meta
        meta["delay"] = max(backoff_delay(self.crawler.settings, meta["retry_times"]), at_least)
        if "retry_budget" in meta:
            meta["retry_budget"] -= meta["delay"] + meta.pop("download_latency", 0)
            meta["download_timeout"] = meta["retry_budget"]
        return retry if meta.get("retry_budget", 1) > 0 else None

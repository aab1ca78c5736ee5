"""Slows down for a host that is struggling, and gives up on one that is plainly down."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import dataclass, field
from math import inf
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.backoff import backoff_delay
from crawlsuite.middlewares.blocks import block_in, failure_of, retry_after
from crawlsuite.middlewares.errors import Blocked, FetchError, HostDown, describe
from crawlsuite.middlewares.origins import origin
from crawlsuite.middlewares.waiting import wait_until

logger = logging.getLogger(__name__)

Fetch = Callable[[Request], Awaitable[Response]]

_SUSPICIOUS_FAILURES = 6
_PROBES = 4
_PROBES_WHEN_RATE_LIMITED = 7
_PROBE_TIMEOUT = 5
_GIVE_UP_SECONDS = 60
_SUCCESSES_PER_STEP = 10


@dataclass
class _Host:
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    active: int = 0
    limit: float = inf
    slowed_at: float = -inf
    slowdowns: int = 0  # Since the last success, as are failures.
    failures: int = 0
    resume_at: float = 0
    latency: float = 0  # The longest seen.
    good_url: str | None = None
    verdict: Exception | None = None
    verdict_ends: float = 0


class Pacing:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)

    async def run(self, request: Request, fetch: Fetch) -> Response:
        """Fetch when the host is ready for it, and learn from the outcome."""
        if request.meta.get("housekeeping"):
            return await fetch(request)
        site = origin(urlparse_cached(request))
        host = self._hosts[site]
        async with host.queue:
            await self._wait_for_turn(site, host)
        started = monotonic()
        host.active += 1
        try:
            response = await fetch(request)
        except Exception as error:
            if isinstance(error, DownloadTimeoutError):
                host.failures += _SUSPICIOUS_FAILURES  # A run of these would take minutes.
            elif _reflects_on_host(error):
                host.failures += 1
            raise
        else:
            host.latency = max(host.latency, request.meta.get("download_latency", 0))
            is_challenge = block_in(response) is Block.CHALLENGE
            if not is_challenge:
                self._observe(site, host, response, started)
            elif not request.meta.get("browser_may_follow"):
                host.failures += 1
            return response
        finally:
            host.active -= 1

    async def _wait_for_turn(self, site: str, host: _Host) -> None:
        while True:
            now = monotonic()
            if host.verdict and now < host.verdict_ends:
                self._crawler.stats.inc_value("backoff/not_sent")
                raise copy(host.verdict)
            if now < host.resume_at or host.active + 1 > host.limit:
                await wait_until(self._crawler, max(host.resume_at, now + 0.005))
            elif host.failures >= _SUSPICIOUS_FAILURES:
                await self._examine(site, host)
            else:
                return

    def _observe(self, site: str, host: _Host, response: Response, started: float) -> None:
        block = block_in(response)
        if block is None and response.status < 500:
            host.failures = host.slowdowns = 0
            host.limit += 1 / _SUCCESSES_PER_STEP
            if response.status == 200:
                host.good_url = response.url
            return
        host.failures += 1
        if block is Block.RATE_LIMIT or response.status == 503:
            self._slow_down(site, host, response, started)

    def _slow_down(self, site: str, host: _Host, response: Response, started: float) -> None:
        settings, now = self._crawler.settings, monotonic()
        is_rate_limit = block_in(response) is Block.RATE_LIMIT
        wait = retry_after(response)
        if wait > settings.getfloat("BACKOFF_MAX"):
            if is_rate_limit:
                host.verdict, host.verdict_ends = failure_of(response), now + wait
            return
        # Requests that were already under way tell us nothing about the new pace.
        if started > host.slowed_at:
            host.slowed_at = now
            host.slowdowns += 1
            host.limit = max(1, min(host.limit, host.active) // 2)
            self._crawler.stats.inc_value("backoff/slowed")
            if wait >= 5:
                logger.info("%s asks us to wait %.0f s.", site, wait)
        if is_rate_limit and not wait:
            wait = backoff_delay(settings, host.slowdowns)
        host.resume_at = max(host.resume_at, now + wait)

    async def _examine(self, site: str, host: _Host) -> None:
        """A run of failures may be a few bad pages. A page that worked before settles it."""
        settings, probes = self._crawler.settings, 0
        timeout = min(_PROBE_TIMEOUT + 2 * host.latency, settings.getfloat("DOWNLOAD_TIMEOUT"))
        while error := await self._probe(host.good_url or f"{site}/", timeout):
            probes += 1
            is_rate_limit = isinstance(error, Blocked) and error.kind is Block.RATE_LIMIT
            asked = _asked_wait(error)
            patience = _PROBES_WHEN_RATE_LIMITED if is_rate_limit else _PROBES
            if probes >= patience or asked > settings.getfloat("BACKOFF_MAX"):
                host.verdict = _verdict(site, error)
                host.verdict_ends = monotonic() + _GIVE_UP_SECONDS
                logger.info("Giving up on %s: %s", site, describe(error))
                break
            wait = max(asked, backoff_delay(settings, probes))
            await wait_until(self._crawler, monotonic() + wait)
        host.failures = 0

    async def _probe(self, url: str, timeout: float) -> Exception | None:
        meta = {
            "housekeeping": True,
            "dont_retry": True,
            "dont_cache": True,
            "dont_redirect": True,
            "download_slot": f"probe of {url}",
            "download_timeout": timeout,
        }
        self._crawler.stats.inc_value("backoff/probes")
        try:
            request = Request(url, NO_CALLBACK, meta=meta, dont_filter=True)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            return error if _reflects_on_host(error) else None
        return failure_of(response) if response.status >= 500 else None


def _reflects_on_host(error: Exception) -> bool:
    return isinstance(error, Blocked | HttpError) or not isinstance(error, IgnoreRequest)


def _asked_wait(error: Exception) -> float:
    if isinstance(error, HttpError):
        return retry_after(error.response)
    return error.retry_after if isinstance(error, Blocked) else 0


def _verdict(site: str, error: Exception) -> FetchError:
    if isinstance(error, Blocked):
        return error
    return HostDown(f"{site} is down: {describe(error)}")

"""robots.txt as RFC 9309 reads it, and Crawl-delay."""

import asyncio
import logging
from copy import copy
from dataclasses import dataclass, field
from math import inf
from time import monotonic
from typing import Self
from urllib.parse import urlparse

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.extract.blocks import Block
from crawlsuite.extract.markup import absolute_url
from crawlsuite.middlewares.blocks import failure_of
from crawlsuite.middlewares.errors import Blocked, FetchError, Forbidden, HostDown, describe
from crawlsuite.middlewares.origins import origin
from crawlsuite.middlewares.waiting import wait_until

logger = logging.getLogger(__name__)

_PARSED_BYTES = 512 * 1024
_TIMEOUT = 10
_ASK_AGAIN_AFTER = 30
_INHERITED_META = ("download_timeout", "max_retry_times", "retry_budget", "dont_retry")


@dataclass
class Rules:
    """One site's rules for us. With no parser, everything is allowed."""

    agent: str = ""
    parser: Protego | None = None
    # Set when the rules are unknown. Requests to the site then fail with it.
    failure: FetchError | None = None
    expires: float = inf
    delay: float = 0
    last_request: float = field(default_factory=monotonic)
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    sitemaps: list[str] = field(default_factory=list)

    def allows(self, url: str) -> bool:
        return self.parser is None or self.parser.can_fetch(url, self.agent)


async def robots_rules(crawler: Crawler, url: str) -> Rules:
    """The rules of the site that `url` is on. They are fetched once."""
    robots = crawler.get_downloader_middleware(Robots)
    return await robots.rules(origin(urlparse(url))) if robots else Rules()


class Robots:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._rules: dict[str, Rules] = {}
        self._fetching: dict[str, asyncio.Lock] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        rules = await self.rules(origin(urlparse_cached(request)), request)
        if rules.failure:
            raise copy(rules.failure)
        if not rules.allows(request.url):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Forbidden

    async def process_response(self, request: Request, response: Response) -> Response:
        if "browser" in response.flags and response.url != request.url:
            # The page's own script went elsewhere.
            await self.process_request(request.replace(url=response.url))
        return response

    async def rules(self, site: str, cause: Request | None = None) -> Rules:
        if not self._knows(site):
            async with self._fetching.setdefault(site, asyncio.Lock()):
                if not self._knows(site):
                    self._rules[site] = await self._fetch(site, cause)
        return self._rules[site]

    async def keep_delay(self, request: Request) -> None:
        """Called right before a request is sent, so that no queue can bunch requests up."""
        rules = self._rules.get(origin(urlparse_cached(request)))
        if rules and rules.delay:
            async with rules.queue:
                await wait_until(self._crawler, rules.last_request + rules.delay)
                rules.last_request = monotonic()

    def _knows(self, site: str) -> bool:
        return site in self._rules and monotonic() < self._rules[site].expires

    async def _fetch(self, site: str, cause: Request | None) -> Rules:
        meta = {
            "housekeeping": True,
            "dont_obey_robotstxt": True,
            "allow_offsite": True,
            # The site's own slot may be full of requests that are waiting for this one.
            "download_slot": f"robots.txt of {site}",
            "download_timeout": min(_TIMEOUT, self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")),
        }
        if cause:
            meta |= {key: cause.meta[key] for key in _INHERITED_META if key in cause.meta}
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            request = Request(f"{site}/robots.txt", NO_CALLBACK, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            return _without_rules(site, error)
        if response.status >= 300:
            return _without_rules(site, failure_of(response))
        parser = Protego.parse(response.body[:_PARSED_BYTES].decode("utf-8-sig", "replace"))
        delay = parser.crawl_delay(self._agent) or 0
        if delay:
            logger.warning(
                "%s asks for %g s between requests (Crawl-delay), so 1,000 pages take %.0f min.",
                *(site, delay, delay * 1000 / 60),
            )
        sitemaps = (absolute_url(response.url, named) for named in parser.sitemaps)
        return Rules(self._agent, parser, delay=delay, sitemaps=list(filter(None, sitemaps)))


def _without_rules(site: str, error: Exception) -> Rules:
    """A robots.txt that is missing or withheld forbids nothing. One that is failing might."""
    failure: FetchError
    if isinstance(error, Blocked) and error.kind is Block.RATE_LIMIT:
        failure = Blocked(error.kind, error.detail)
    elif isinstance(error, HttpError) and error.response.status >= 500:
        failure = HostDown(f"{site} is failing: its robots.txt answers {describe(error)}")
    elif not isinstance(error, IgnoreRequest):
        failure = HostDown(f"{site} cannot be reached: {describe(error)}")
    else:
        return Rules()
    return Rules(failure=failure, expires=monotonic() + _ASK_AGAIN_AFTER)

"""Chooses between plain HTTP and the browser, for each request to each site."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.blocks import block_in
from crawlsuite.middlewares.builtins import Cookies
from crawlsuite.middlewares.errors import Blocked
from crawlsuite.middlewares.origins import origin
from crawlsuite.middlewares.pacing import Fetch

if TYPE_CHECKING:
    from crawlsuite.middlewares.browser.tab import Visit

logger = logging.getLogger(__name__)

browser_needed = object()  # A signal, with the `request` that is about to go to the browser.

_HOPELESS_STREAK = 8
_TRY_HTTP_EVERY = 10
_DEFEATS_AT_FIRST = 2
_DEFEATS_ONCE_PASSED = 8
_GIVE_UP_SECONDS = 300


@dataclass
class _Wall:
    """What is known of one site's challenge."""

    solving: asyncio.Lock = field(default_factory=asyncio.Lock)
    clearances: int = 0
    user_agent: str | None = None
    reusable: bool = True
    streak: int = 0  # Requests in a row that plain HTTP did not serve, despite a clearance.
    defeats: int = 0  # Challenges in a row that the browser did not pass.
    defeat: Blocked | None = None
    defeat_ends: float = 0


class BrowserFallback:
    def __init__(
        self,
        crawler: Crawler,
        over_http: Fetch,
        in_browser: Callable[[Request], Awaitable["Visit"]],
        cookies: Cookies | None,
    ) -> None:
        self._crawler = crawler
        self._over_http = over_http
        self._in_browser = in_browser
        self._cookies = cookies
        self._walls: defaultdict[str, _Wall] = defaultdict(_Wall)

    async def fetch(self, request: Request) -> Response:
        site = origin(urlparse_cached(request))
        wall = self._walls[site]
        if request.meta.get("render"):
            return (await self._visit(request, wall)).response
        if wall.streak >= _HOPELESS_STREAK and wall.streak % _TRY_HTTP_EVERY:
            wall.streak += 1
            return (await self._visit(request, wall)).response

        for _ in range(2):
            async with wall.solving:  # Hold while another request waits out the challenge.
                clearance = wall.clearances
            if response := await self._try_http(request, wall):
                return response
            if not wall.reusable:
                break
            async with wall.solving:
                if wall.reusable and clearance == wall.clearances:
                    return await self._solve(request, site, wall)
        else:
            self._stop_reusing(site, wall)  # Even a clearance that was brand new did not help.
        wall.streak += 1
        return (await self._visit(request, wall)).response

    async def _try_http(self, request: Request, wall: _Wall) -> Response | None:
        """None if the answer is a challenge."""
        if wall.user_agent:
            request.headers["User-Agent"] = wall.user_agent
            if self._cookies:
                self._cookies.process_request(request)
        response = await self._over_http(request)
        if block_in(response) is Block.CHALLENGE:
            self._crawler.stats.inc_value("fallback/challenged")
            return None
        wall.streak = 0
        return response

    async def _solve(self, request: Request, site: str, wall: _Wall) -> Response:
        had_clearance = wall.clearances > 0
        visit = await self._visit(request, wall)
        if visit.was_challenged and not had_clearance:
            logger.info("The browser got past the challenge of %s.", site)
        elif had_clearance and not visit.was_challenged:
            self._stop_reusing(site, wall)  # The clearance is good, but only in the browser.
        return visit.response

    def _stop_reusing(self, site: str, wall: _Wall) -> None:
        if wall.reusable:
            wall.reusable = False
            logger.info("%s lets only the browser in, so its guarded pages load there.", site)

    async def _visit(self, request: Request, wall: _Wall) -> "Visit":
        if self._crawler.settings.getint("BROWSERS") < 1:
            raise Blocked(Block.CHALLENGE, "the page needs a browser, and BROWSERS is 0")
        if request.method != "GET":
            raise Blocked(Block.CHALLENGE, f"a browser cannot repeat a {request.method} request")
        if wall.defeat and monotonic() < wall.defeat_ends:
            raise copy(wall.defeat)
        self._crawler.signals.send_catch_log(browser_needed, request=request)
        try:
            visit = await self._in_browser(request)
        except Blocked as blocked:
            wall.defeats += 1
            if wall.defeats >= (_DEFEATS_ONCE_PASSED if wall.clearances else _DEFEATS_AT_FIRST):
                wall.defeat, wall.defeat_ends = blocked, monotonic() + _GIVE_UP_SECONDS
            raise
        wall.defeats = 0
        if visit.was_challenged or not (wall.clearances or request.meta.get("render")):
            self._carry_over(request, visit, wall)
        return visit

    def _carry_over(self, request: Request, visit: "Visit", wall: _Wall) -> None:
        wall.clearances += 1
        wall.user_agent = visit.user_agent
        if self._cookies:
            headers = {"Set-Cookie": visit.set_cookies}
            self._cookies.process_response(request, Response(request.url, headers=headers))

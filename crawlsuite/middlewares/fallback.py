"""Decides when a request goes to the browser, and when its site returns to plain HTTP.

A request that meets a challenge is scheduled again. The first one back solves it in the browser
while the site's others hold, and they then go over plain HTTP with the clearance that it won.
The download handler carries out the decision: it obeys `meta["in_browser"]`, and leaves what the
browser saw in `meta["visit"]`.
"""

import asyncio
import logging
from collections import defaultdict
from copy import copy
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.blocks import block_in
from crawlsuite.middlewares.builtins import Cookies
from crawlsuite.middlewares.errors import Blocked
from crawlsuite.middlewares.origins import origin
from crawlsuite.middlewares.waiting import wait_for

if TYPE_CHECKING:
    from crawlsuite.middlewares.browser.tab import Visit

logger = logging.getLogger(__name__)

browser_needed = object()  # A signal, with the `request` that is about to go to the browser.

_HTTP_TRIES = 2
_HOPELESS_STREAK = 8
_TRY_HTTP_EVERY = 10
_DEFEATS_AT_FIRST = 2
_DEFEATS_ONCE_PASSED = 8
_GIVE_UP_SECONDS = 300
_AHEAD_OF_THE_REST = 100


@dataclass
class _Wall:
    """What is known of one site's challenge."""

    solver: Request | None = None  # The request that is in the browser on behalf of all.
    solver_done: asyncio.Event = field(default_factory=asyncio.Event)
    clearance: int = 0  # Each new one gets the next number.
    proven_clearance: int = 0  # The latest that has served a page over plain HTTP.
    user_agent: str | None = None
    reusable: bool = True
    streak: int = 0  # Requests in a row that plain HTTP did not serve, despite a clearance.
    defeats: int = 0  # Challenges in a row that the browser did not pass.
    defeat: Blocked | None = None
    defeat_ends: float = 0


class BrowserFallback:
    """Sits next to the downloader, so that no other middleware sees a challenge."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._has_browser = crawler.settings.getint("BROWSERS") > 0
        self._walls: defaultdict[str, _Wall] = defaultdict(_Wall)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        meta, wall = request.meta, self._walls[_site(request)]
        # The solver itself may be waiting for housekeeping, such as a probe of the host.
        while wall.solver and not (meta.get("render") or meta.get("housekeeping")):
            await wait_for(self._crawler, wall.solver_done)
        obstacle = self._obstacle(request, wall)
        if not self._needs_browser(request, wall):
            meta["browser_may_follow"] = not obstacle
            self._present_clearance(request, wall)
            return
        if obstacle:
            raise obstacle
        if _may_solve(request, wall) and not wall.solver:
            wall.solver = request
            wall.solver_done.clear()
        meta["in_browser"] = True
        self._crawler.signals.send_catch_log(browser_needed, request=request)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        meta, wall = request.meta, self._walls[_site(request)]
        if visit := meta.pop("visit", None):
            self._learn_from(visit, request, wall)
        elif block_in(response) is Block.CHALLENGE:
            return self._again(request, wall)
        elif "clearance" in meta:
            wall.streak = 0
            wall.proven_clearance = max(wall.proven_clearance, meta["clearance"])
        _finish(request, wall)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        wall = self._walls[_site(request)]
        in_browser = request.meta.get("in_browser")
        if in_browser and isinstance(exception, Blocked) and exception.kind is not Block.RATE_LIMIT:
            wall.defeats += 1
            if wall.defeats >= (_DEFEATS_ONCE_PASSED if wall.clearance else _DEFEATS_AT_FIRST):
                wall.defeat, wall.defeat_ends = exception, monotonic() + _GIVE_UP_SECONDS
        _finish(request, wall)

    def _needs_browser(self, request: Request, wall: _Wall) -> bool:
        if request.meta.get("render") or _may_solve(request, wall):
            return True
        refused = request.meta.get("refused_clearances", ())
        if len(refused) >= _HTTP_TRIES and wall.proven_clearance < refused[-1]:
            _stop_reusing(request, wall)  # Even a clearance that was brand new did not help.
        if refused:
            is_in_vain = len(refused) >= _HTTP_TRIES or not wall.reusable
            wall.streak += is_in_vain
            return is_in_vain
        if wall.streak < _HOPELESS_STREAK:
            return False
        wall.streak += 1
        return wall.streak % _TRY_HTTP_EVERY > 0

    def _obstacle(self, request: Request, wall: _Wall) -> Blocked | None:
        """Why the browser cannot take this request, if it cannot."""
        if not self._has_browser:
            return Blocked(Block.CHALLENGE, "the page needs a browser, and BROWSERS is 0")
        if request.meta.get("download_handler"):
            return Blocked(Block.CHALLENGE, "the request names a download handler of its own")
        if request.method != "GET":
            return Blocked(Block.CHALLENGE, f"a browser cannot repeat a {request.method} request")
        return copy(wall.defeat) if monotonic() < wall.defeat_ends else None

    def _present_clearance(self, request: Request, wall: _Wall) -> None:
        request.meta["clearance"] = wall.clearance
        if wall.user_agent:
            request.headers["User-Agent"] = wall.user_agent
            if cookies := self._crawler.get_downloader_middleware(Cookies):
                cookies.process_request(request)  # The jar may have changed while it held.

    def _again(self, request: Request, wall: _Wall) -> Request:
        self._crawler.stats.inc_value("fallback/challenged")
        again = request.replace(priority=request.priority + _AHEAD_OF_THE_REST)
        refused = *again.meta.get("refused_clearances", ()), again.meta.pop("clearance", 0)
        again.meta.update(refused_clearances=refused, skip_dupefilter_once=True, dont_cache=True)
        return again

    def _learn_from(self, visit: "Visit", request: Request, wall: _Wall) -> None:
        wall.defeats = 0
        if wall.solver is request:
            if visit.was_challenged and not wall.clearance:
                logger.info("The browser got past the challenge of %s.", _site(request))
            elif wall.clearance and not visit.was_challenged:
                _stop_reusing(request, wall)  # The clearance is good, but only in the browser.
        if visit.was_challenged or not (wall.clearance or request.meta.get("render")):
            wall.clearance += 1
            wall.user_agent = visit.user_agent
            if cookies := self._crawler.get_downloader_middleware(Cookies):
                headers = {"Set-Cookie": visit.set_cookies}
                cookies.process_response(request, Response(request.url, headers=headers))


def _site(request: Request) -> str:
    return origin(urlparse_cached(request))


def _may_solve(request: Request, wall: _Wall) -> bool:
    """Whether it was challenged, and no newer clearance has been won since."""
    return wall.reusable and wall.clearance in request.meta.get("refused_clearances", ())


def _stop_reusing(request: Request, wall: _Wall) -> None:
    if wall.reusable:
        wall.reusable = False
        logger.info("%s lets only the browser in, so its guarded pages load there.", _site(request))


def _finish(request: Request, wall: _Wall) -> None:
    """A retry or a redirect inherits the meta, and must be decided afresh."""
    for key in ("in_browser", "browser_may_follow", "clearance", "refused_clearances"):
        request.meta.pop(key, None)
    if wall.solver is request:
        wall.solver = None
        wall.solver_done.set()

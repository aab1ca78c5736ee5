"""The one pool of browser pages that every blocked or rendered request shares."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from copy import copy
from typing import Any
from urllib.parse import urlparse

from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.browser.chromium import find_chromium
from crawlsuite.middlewares.browser.gateway import Gateway, Upstream
from crawlsuite.middlewares.browser.session import Session
from crawlsuite.middlewares.browser.tab import NavigationFailed, Tab, Visit
from crawlsuite.middlewares.errors import Blocked, describe
from crawlsuite.middlewares.guard import AddressGuard
from crawlsuite.middlewares.origins import endpoint, origin
from crawlsuite.middlewares.robots import robots_rules
from crawlsuite.middlewares.waiting import ensure_running

logger = logging.getLogger(__name__)

_VISITS_PER_TAB = 100  # A page's memory grows until it is closed.
_ATTEMPTS = 3
_CLEAN_UP_TIMEOUT = 3


class BrowserPool:
    def __init__(
        self,
        crawler: Crawler,
        guard: AddressGuard,
        before_sending: Callable[[Request], Awaitable[None]],
    ) -> None:
        self._crawler = crawler
        self._guard = guard
        self._before_sending = before_sending
        self._places = asyncio.Semaphore(crawler.settings.getint("BROWSERS"))
        self._starting = asyncio.Lock()
        self._session: Session | None = None
        self._unavailable: Blocked | None = None
        self._gateways: dict[Upstream | None, Gateway] = {}
        self._idle: defaultdict[Gateway, list[Tab]] = defaultdict(list)
        self._visited: set[str] = set()

    async def visit(self, request: Request) -> Visit:
        async with self._places:
            for _ in range(_ATTEMPTS):
                ensure_running(self._crawler)
                async with self._starting:
                    session = await self._live_session()
                    gateway = await self._gateway(Upstream.of(request))
                work = asyncio.create_task(self._visit(request, session, gateway))
                try:
                    await asyncio.wait((work, session.ended), return_when=asyncio.FIRST_COMPLETED)
                    if work.done():
                        return work.result()
                except Exception as error:
                    if await session.is_alive() and not isinstance(error, PlaywrightError):
                        raise
                    logger.debug("The browser failed on %s: %s", request, error)
                finally:
                    work.cancel()
        raise DownloadFailedError("the browser keeps crashing on this page")

    async def close(self) -> None:
        if self._session:
            await self._session.stop()
        for gateway in self._gateways.values():
            await gateway.close()

    async def _visit(self, request: Request, session: Session, gateway: Gateway) -> Visit:
        settings, idle = self._crawler.settings, self._idle[gateway]
        tab = (
            idle.pop()
            if idle
            else await Tab.open(await session.new_page(gateway.url), gateway.login, self._allows)
        )
        is_reusable = False
        try:
            is_first = await self._hand_over_cookies(request, tab)
            await self._before_sending(request)
            max_bytes = request.meta.get("download_maxsize", settings.getint("DOWNLOAD_MAXSIZE"))
            visit = await tab.visit(request, max_bytes, settings.getfloat("CHALLENGE_TIMEOUT"))
            self._crawler.stats.inc_value("pages/rendered")
            visit.user_agent = session.user_agent
            if visit.was_challenged or is_first:
                host, _ = endpoint(urlparse_cached(request))
                cookies = await tab.page.context.cookies()
                visit.set_cookies = [_set_cookie(c) for c in cookies if _is_for(host, c["domain"])]
            with suppress(PlaywrightError, TimeoutError):
                await asyncio.wait_for(tab.clear(), _CLEAN_UP_TIMEOUT)
                is_reusable = tab.visits < _VISITS_PER_TAB
            return visit
        except NavigationFailed as error:
            raise copy(gateway.failures.get(endpoint(urlparse(error.url)))) or error from None
        finally:
            if is_reusable:
                idle.append(tab)
            else:
                with suppress(Exception):
                    await asyncio.wait_for(tab.page.close(), _CLEAN_UP_TIMEOUT)

    async def _allows(self, url: str) -> bool:
        return (await robots_rules(self._crawler, url)).allows(url)

    async def _hand_over_cookies(self, request: Request, tab: Tab) -> bool:
        """On its first visit to a site, the browser takes up the crawl's session there."""
        site = origin(urlparse_cached(request))
        if site in self._visited:
            return False
        self._visited.add(site)
        for pair in (request.headers.get("Cookie") or b"").decode(errors="replace").split("; "):
            name, _, value = pair.partition("=")
            if name:
                with suppress(PlaywrightError):  # Chromium is stricter about cookies than we are.
                    await tab.page.context.add_cookies(
                        [{"name": name, "value": value, "url": site}]
                    )
        return True

    async def _gateway(self, upstream: Upstream | None) -> Gateway:
        if upstream not in self._gateways:
            self._gateways[upstream] = Gateway(self._guard, upstream)
            await self._gateways[upstream].start()
        return self._gateways[upstream]

    async def _live_session(self) -> Session:
        if self._session and self._session.ended.done():
            logger.info("The browser ended unexpectedly. Starting another.")
            self._crawler.stats.inc_value("fallback/restarts")
            await self._session.stop()
            self._session = None
            self._idle.clear()
            self._visited.clear()
        if not self._session and not self._unavailable:
            try:
                self._session = await self._launch()
            except Blocked as blocked:
                self._unavailable = blocked
        if not self._session:
            assert self._unavailable
            raise copy(self._unavailable)
        return self._session

    async def _launch(self) -> Session:
        configured = self._crawler.settings["BROWSER_PATH"]
        program = await asyncio.to_thread(find_chromium, configured)
        if not program:
            remedy = (
                f"BROWSER_PATH ({configured}) is not a program"
                if configured
                else "none is installed: install Chromium, or set BROWSER_PATH"
            )
            raise Blocked(Block.CHALLENGE, f"the page needs a browser, and {remedy}")
        for _ in range(2):
            session = Session(self._crawler, program)
            try:
                await asyncio.wait_for(session.start(), 60)
            except Exception as error:
                await session.stop()
                reason = describe(error)
            else:
                return session
        raise Blocked(Block.CHALLENGE, f"the browser {program} does not start ({reason})")


def _is_for(host: str, domain: str) -> bool:
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain.strip("[]")


def _set_cookie(cookie: Mapping[str, Any]) -> str:
    line = f"{cookie['name']}={cookie['value']}; Path={cookie['path']}"
    if cookie["domain"].startswith("."):
        line += f"; Domain={cookie['domain']}"
    return f"{line}; Secure" if cookie["secure"] else line

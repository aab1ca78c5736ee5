"""One Playwright driver and its Chromium, from launch until either ends."""

import asyncio
import os
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler  # type: ignore[import-untyped]

from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS

_PATIENCE = 10
_HEARTBEAT = 0.5


class Session(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """scrapy-playwright's browser, contexts and pages, started on demand."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        super().__init__(crawler)
        self.config.restart_disconnected_browser = False  # The pool starts a whole new session.
        self.config.max_pages_per_context = 2 * crawler.settings.getint("BROWSERS")
        options = self.config.launch_options
        self.config.launch_options = {
            "executable_path": program,
            "chromium_sandbox": os.name != "posix" or os.geteuid() != 0,
            "ignore_default_args": ["--disable-popup-blocking"],
            "handle_sigint": False,  # Ctrl-C is Scrapy's to handle.
            "timeout": 30_000,
            **options,
            "args": [*LAUNCH_FLAGS, *options.get("args", ())],
        }

    async def start(self) -> None:
        await self._launch()
        try:
            await self._maybe_launch_browser()
        except PlaywrightError:
            if not self.config.launch_options["chromium_sandbox"]:
                raise
            # Most containers do not permit the sandbox.
            self.config.launch_options["chromium_sandbox"] = False
            await self._maybe_launch_browser()
        self._devtools = await self.browser.new_browser_cdp_session()
        own_agent = (await self._devtools.send("Browser.getVersion"))["userAgent"]
        self.user_agent = f"{own_agent} {self._crawler.settings['USER_AGENT']}"
        self.ended = asyncio.create_task(self._watch())

    async def new_page(self, gateway_url: str) -> Page:
        """Pages behind the same gateway share a context, and so their cookies."""
        options: dict[str, Any] = {
            "proxy": {"server": gateway_url, "bypass": "<-loopback>"},
            "user_agent": self.user_agent,
            "ignore_https_errors": not self._crawler.settings.getbool(
                "DOWNLOAD_VERIFY_CERTIFICATES"
            ),
            "service_workers": "block",
            "accept_downloads": False,
        }
        meta = {"playwright_context": gateway_url, "playwright_context_kwargs": options}
        page: Page = await self._create_page(Request(gateway_url, meta=meta), self._crawler.spider)
        return page

    async def is_alive(self) -> bool:
        try:
            await asyncio.wait_for(self._devtools.send("Browser.getVersion"), _PATIENCE)
        except Exception:
            return False
        return True

    async def stop(self) -> None:
        """Works on a session in any state. Stopping the driver also ends its browser."""
        if hasattr(self, "ended"):
            self.ended.cancel()
        with suppress(Exception):
            await asyncio.wait_for(self.browser_provider.close(), _PATIENCE)

    async def _watch(self) -> None:
        # A killed driver sends no event, so the only way to know is to keep asking.
        while await self.is_alive():
            await asyncio.sleep(_HEARTBEAT)

    async def _browser_disconnected_callback(self) -> None:
        """The heartbeat notices."""

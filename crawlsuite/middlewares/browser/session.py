"""One Playwright driver and its Chromium, from launch until either ends."""

import asyncio
import os
from contextlib import suppress

from playwright.async_api import Browser, BrowserContext, Page
from playwright.async_api import Error as PlaywrightError
from scrapy.crawler import Crawler
from scrapy_playwright.handler import Config  # type: ignore[import-untyped]
from scrapy_playwright.provider import PlaywrightBrowserProvider  # type: ignore[import-untyped]

from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS

_PATIENCE = 10
_HEARTBEAT = 0.5


class Session:
    """scrapy-playwright's browser, which its PLAYWRIGHT_LAUNCH_OPTIONS can adjust."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        self._crawler = crawler
        config = Config.from_settings(crawler.settings)
        self._options = config.launch_options = {
            "executable_path": program,
            "chromium_sandbox": os.name != "posix" or os.geteuid() != 0,
            "ignore_default_args": ["--disable-popup-blocking"],
            "handle_sigint": False,  # Ctrl-C is Scrapy's to handle.
            "timeout": 30_000,
            **config.launch_options,
            "args": [*LAUNCH_FLAGS, *config.launch_options.get("args", ())],
        }
        self._provider = PlaywrightBrowserProvider(config)
        self._contexts: dict[str, BrowserContext] = {}
        self._opening_context = asyncio.Lock()
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def start(self) -> None:
        await self._provider.start()
        try:
            self._browser: Browser = await self._provider.launch_browser()
        except PlaywrightError:
            if not self._options["chromium_sandbox"]:
                raise
            # Most containers do not permit the sandbox.
            self._options["chromium_sandbox"] = False
            self._browser = await self._provider.launch_browser()
        self._devtools = await self._browser.new_browser_cdp_session()
        own_agent = (await self._devtools.send("Browser.getVersion"))["userAgent"]
        self.user_agent = f"{own_agent} {self._crawler.settings['USER_AGENT']}"
        self._watching = asyncio.create_task(self._watch())
        self.ended.add_done_callback(lambda _: self._watching.cancel())

    async def new_page(self, gateway_url: str) -> Page:
        """Pages behind the same gateway share a context, and so their cookies."""
        async with self._opening_context:
            if gateway_url not in self._contexts:
                self._contexts[gateway_url] = await self._new_context(gateway_url)
        page = await self._contexts[gateway_url].new_page()
        self._crawler.stats.inc_value("playwright/page_count")
        return page

    async def is_alive(self) -> bool:
        """One that has once failed to answer has ended, even if it would answer again."""
        try:
            await asyncio.wait_for(self._devtools.send("Browser.getVersion"), _PATIENCE)
        except Exception:
            self.ended.cancel()
        return not self.ended.done()

    async def stop(self) -> None:
        """Works on a session in any state. Stopping the driver also ends its browser."""
        self.ended.cancel()
        with suppress(Exception):
            await asyncio.wait_for(self._provider.close(), _PATIENCE)

    async def _new_context(self, gateway_url: str) -> BrowserContext:
        return await self._browser.new_context(
            proxy={"server": gateway_url, "bypass": "<-loopback>"},
            user_agent=self.user_agent,
            ignore_https_errors=not self._crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            service_workers="block",
            accept_downloads=False,
        )

    async def _watch(self) -> None:
        # A killed driver sends no event, so the only way to know is to keep asking.
        while await self.is_alive():
            await asyncio.sleep(_HEARTBEAT)

"""The plain spider, rendering each blocked page with stock scrapy-playwright."""

from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS, find_chromium
from scripts.benchmarks.peers import plain_directory


class RenderBlocked:
    def process_response(self, request: Request, response: Response) -> Request | Response:
        if request.meta.get("playwright"):
            return response.replace(status=200)  # Its status may still be the challenge's.
        if response.status != 403 or request.url.endswith("/robots.txt"):
            return response
        meta = {
            "playwright": True,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
            "playwright_page_methods": [
                PageMethod("wait_for_selector", "footer", state="attached")
            ],
        }
        return request.replace(meta=request.meta | meta, dont_filter=True)


class PlaywrightDirectory(plain_directory.PlainDirectory):
    name = "playwright_directory"
    custom_settings: Any = plain_directory.PlainDirectory.custom_settings | {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "DOWNLOADER_MIDDLEWARES": {RenderBlocked: 560},
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 4,
        # The browser sends its own headers. The flags turn images off.
        "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
        "PLAYWRIGHT_LAUNCH_OPTIONS": {
            "executable_path": find_chromium(None),
            "args": list(LAUNCH_FLAGS),
        },
    }

"""Shows that a run is alive: a live line on a terminal, plain lines in a log."""

import asyncio
import logging
import sys
from collections.abc import Callable
from typing import Any

from scrapy.logformatter import LogFormatter
from scrapy.settings import BaseSettings
from scrapy.utils.log import get_scrapy_root_handler

logger = logging.getLogger("crawlsuite")

LOG_SECONDS = 10
LIVE_SECONDS = 0.2


async def show_progress(describe: Callable[[], str], settings: BaseSettings) -> None:
    """Runs until it is cancelled."""
    handler = get_scrapy_root_handler()
    on_screen = settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"]
    if on_screen and sys.stderr.isatty() and isinstance(handler, logging.StreamHandler):
        await _show_live(describe, handler)
    while True:
        await asyncio.sleep(LOG_SECONDS)
        logger.info("So far, %s", describe())


async def _show_live(describe: Callable[[], str], handler: "logging.StreamHandler[Any]") -> None:
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True, soft_wrap=True).status("") as status:
        # rich has replaced stderr with a stream that prints above the live line.
        terminal = handler.setStream(sys.stderr)
        try:
            while True:
                status.update(Text(describe()))
                await asyncio.sleep(LIVE_SECONDS)
        finally:
            handler.setStream(terminal)


def hide_settings_dump() -> None:
    logging.getLogger("scrapy.crawler").addFilter(
        lambda record: not str(record.msg).startswith("Overridden settings")
    )


class LeanLogFormatter(LogFormatter):
    """Scrapy builds a debug record for every page and item, even when no handler wants it."""

    def crawled(self, *args: Any, **kwargs: Any) -> Any:
        return super().crawled(*args, **kwargs) if _is_debugging() else None

    def scraped(self, *args: Any, **kwargs: Any) -> Any:
        return super().scraped(*args, **kwargs) if _is_debugging() else None


def _is_debugging() -> bool:
    return any(handler.level <= logging.DEBUG for handler in logging.root.handlers)

"""Runs several crawls side by side in this process, under one progress display."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.interruption import keeping_handlers
from crawlsuite.runs.account import Account
from crawlsuite.runs.progress import hide_settings_dump, show_progress
from crawlsuite.runs.run import SIDE_BY_SIDE, Run

logger = logging.getLogger("crawlsuite")


@dataclass
class Crawl:
    name: str
    spider: type[Spider] | str
    arguments: dict[str, str]
    status: str = "running"
    account: Account = field(default_factory=Account)


def crawl_side_by_side(settings: Settings, crawls: Sequence[Crawl]) -> None:
    """Fills in each one's status and account. Twisted allows this once in a process."""
    settings = settings.copy()
    settings.set(SIDE_BY_SIDE, True, "cmdline")
    hide_settings_dump()
    process, progress = AsyncCrawlerProcess(settings), _Progress(crawls, settings)
    started = []
    for crawl in crawls:
        crawler = process.create_crawler(crawl.spider)
        progress.follow(crawl, crawler)
        started.append((crawl, crawler, process.crawl(crawler, **crawl.arguments)))
    with keeping_handlers():
        process.start()
    for crawl, crawler, task in started:
        if run := _run_of(crawler):
            crawl.status, crawl.account = run.status, run.account
        if task.done() and not task.cancelled() and (error := task.exception()):
            if not isinstance(error, UsageError | CrawlsuiteError):
                logger.error("Unexpected error", exc_info=error)
            crawl.status = "failed"
            crawl.account.problem(str(error))
        elif crawl.status == "running":
            crawl.status = "interrupted"


class _Progress:
    def __init__(self, crawls: Sequence[Crawl], settings: Settings) -> None:
        self._total, self._settings = len(crawls), settings
        self._open: dict[Run, str] = {}
        self._done = 0
        self._display: asyncio.Task[None] | None = None

    def follow(self, crawl: Crawl, crawler: Crawler) -> None:
        def opened() -> None:
            if run := _run_of(crawler):
                self._open[run] = crawl.name
            if not self._display:
                self._display = asyncio.create_task(show_progress(self._line, self._settings))

        async def closed() -> None:
            if run := _run_of(crawler):
                self._open.pop(run, None)
            self._done += 1
            if not self._open and (display := self._display):
                self._display = None
                display.cancel()
                await asyncio.wait([display])  # It gives the terminal back.

        crawler.signals.connect(opened, signals.spider_opened, weak=False)
        crawler.signals.connect(closed, signals.spider_closed, weak=False)

    def _line(self) -> str:
        pages = (f"{name} {run.account.pages['fetched']}" for run, name in self._open.items())
        return f"{self._done} of {self._total} stores done; pages: {', '.join(pages)}"


def _run_of(crawler: Crawler) -> Run | None:
    return getattr(crawler.spider, "run", None)

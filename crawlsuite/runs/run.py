"""The extension that makes a crawl a run: locked, checkpointed, accounted for and recorded."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import Any, Self

from peewee import PeeweeException
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DontCloseSpider, NotConfigured
from scrapy.extensions.feedexport import FeedExporter
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.middlewares.errors import Blocked, Duplicate, HostDown, describe
from crawlsuite.runs import queries
from crawlsuite.runs.account import Account
from crawlsuite.runs.progress import show_progress
from crawlsuite.runs.spider import RunSpider
from crawlsuite.runs.writer import Writer
from crawlsuite.storage.database import db, lock, open_database, side_folder, transaction
from crawlsuite.storage.locks import STORE

logger = logging.getLogger("crawlsuite")

run_closed = object()  # A signal: the run's rows are committed and its lock is released.

# A setting for runs that share a process. Their caller opens the database, reports and matches.
SIDE_BY_SIDE = "APP_SIDE_BY_SIDE"

ENOUGH = "max_results"  # The close reason of a trial that has what was asked for.


NO_STORAGE = (
    "nothing would be stored, because pipelines.persist.Persist is switched off. "
    "Remove its entry from ITEM_PIPELINES."
)


class Run:
    def __init__(self, crawler: Crawler, spider: RunSpider) -> None:
        self.crawler = crawler
        self.spider = spider
        self.account = Account()
        self.writer = Writer(self._commit, self._abort)
        self.has_storage = False  # Whether a pipeline hands the items to the writer.
        self.on_start: list[Callable[[int], None]] = []  # Given its id, as it is recorded.
        self.on_end: list[Callable[[], None]] = []  # Once `has_ended_well` is known.
        self.done: dict[str, Any] = {}  # The checkpoints of the run that this one resumes.
        self.status = "running"
        self.has_ended_well = False  # Whether it exits 0.
        self.notes_on_failure: list[Callable[[], str]] = []  # For the account, unless it does.
        self.lost_outputs: list[str] = []  # Why each could not be written.
        self.is_trial = False  # Whether it has stopped short because it has `max_results`.
        self.is_alone = not crawler.settings.getbool(SIDE_BY_SIDE)
        self._progress: asyncio.Task[None] | None = None
        self._has_crashed = False
        self._has_fallen_short = False
        self._outputs_closed = asyncio.Event()
        self._id: int | None = None
        self._started = time.monotonic()
        self._held = AsyncExitStack()
        self._stopping: asyncio.Task[None] | None = None
        spider.run = self
        self.ledger = spider.open_ledger(self)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, RunSpider):
            raise NotConfigured
        run = cls(crawler, crawler.spider)
        crawler.signals.connect(run._open, signals.spider_opened)
        crawler.signals.connect(run._idle, signals.spider_idle)
        crawler.signals.connect(run._close, signals.spider_closed)
        crawler.signals.connect(run._close_outputs, signals.feed_exporter_closed)
        crawler.signals.connect(run._fetched, signals.response_received)
        crawler.signals.connect(run._crashed, signals.spider_error)
        crawler.signals.connect(run._crashed, signals.item_error)
        return run

    def checkpoint(self, key: str, value: Any, items: Sequence[Any] = ()) -> None:
        """Mark `key` as done, in the same commit as the rows of `items` or a later one."""
        if self.spider.resume_key:
            self.writer.checkpoint(key, value, items)

    def missed(self, url: str, error: BaseException | None) -> None:
        """Account for a request that ended without a page."""
        if isinstance(error, Duplicate):
            self.account.pages["skipped"] += 1
            return
        cause = describe(error) if error else "no answer"
        self.account.pages["blocked" if isinstance(error, Blocked) else "failed"] += 1
        if not (isinstance(error, HostDown) and cause in self.account.problems):
            logger.warning("Could not fetch %s: %s", url, cause)
        self.account.problem(cause, url)

    def refuse(self, cause: str) -> None:
        """The site has shown the call to be wrong."""
        self.account.problem(cause)
        self.account.is_wrong_call = True

    def fall_short(self, cause: str) -> None:
        """What follows the crawl has failed. Its rows stand, but the run is not complete."""
        self.account.problem(cause)
        self._has_fallen_short = True
        if self.status in ("complete", "trial"):
            self.status = "incomplete"

    def save_page(self, name: str, url: str, html: str) -> str:
        """Keep a page that shows a problem, and say where it is."""
        from slugify import slugify

        path = (
            side_folder()
            / "pages"
            / f"{slugify(self.spider.lock_name.removeprefix(STORE))}-{name}.html"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, "utf-8-sig", "replace")  # The mark outranks a stated charset.
        return f"{url} is saved as {path}"

    def stop(self, reason: str) -> None:
        """End the crawl now, dropping what is queued or in flight."""
        if not self._stopping:
            closing = self.crawler.engine.close_spider_async(reason=reason, mode="fast")
            self._stopping = asyncio.create_task(closing)

    async def _open(self) -> None:
        try:
            if self.is_alone:
                await self.writer.call(open_database, self.crawler.settings["APP_DATABASE_URL"])
            if not self.has_storage:
                raise CrawlsuiteError(NO_STORAGE)
            await self.writer.call(self.spider.prepare)
            held = lock(self.spider.lock_name, patience=0.3)  # The bridge tests it now and then.
            await self.writer.call(held.__enter__)
            self._held.push_async_callback(self.writer.call, held.__exit__, None, None, None)
            await self.writer.call(self._begin)
        except Exception as error:
            self._id = None
            self._report(error)
            raise CloseSpider("not_started", error=True) from None
        if self.done and self.is_alone:
            logger.info("Resuming an earlier run. To start over, add -a force=1.")
        if self.is_alone:
            progress = show_progress(self.spider.progress, self.crawler.settings)
            self._progress = asyncio.create_task(progress)

    def _begin(self) -> None:
        spider = self.spider
        with transaction():
            self._id = queries.start_run(spider.name, spider.lock_name)
            for hook in self.on_start:
                hook(self._id)
            if spider.resume_key and spider.force:
                queries.clear_checkpoints(spider.resume_key)
            elif spider.resume_key:
                self.done = queries.load_checkpoints(spider.resume_key, spider.resume_within)
            self.ledger.begin()

    def _commit(self, items: list[Any], checkpoints: dict[str, Any]) -> None:
        with transaction():
            if items:
                self.ledger.write(items)
            if self.spider.resume_key:
                queries.save_checkpoints(self.spider.resume_key, checkpoints)

    def _idle(self) -> None:
        try:
            requests = list(self.spider.follow_up())
            items = [] if requests else list(self.spider.last_items())
        except Exception as error:
            self._abort(error)
            raise DontCloseSpider from None
        for request in requests:
            self.crawler.engine.crawl(request)
        if items:
            self._finishing = asyncio.create_task(self._finish_with(items))
        if requests or items:
            raise DontCloseSpider

    async def _finish_with(self, items: list[Any]) -> None:
        engine = self.crawler.engine
        for item in items:
            await engine.scraper.start_itemproc_async(item, response=None)
        self.stop(ENOUGH if self.is_trial else "finished")

    async def _close(self, reason: str) -> None:
        self.account.pages["rendered"] = self.crawler.stats.get_value("pages/rendered", 0)
        self.status = "failed"
        async with self._held:
            if self._id is not None:
                await self.writer.drain()
                if self._progress:
                    self._progress.cancel()
                try:
                    await self.writer.call(self._end, self._id, reason)
                except Exception as error:
                    self.status = "failed"
                    self._report(error)
        await self._check_outputs()
        if self._id is not None and self.status != "interrupted":
            await self.crawler.signals.send_catch_log_async(run_closed, run=self)
        if self._id is not None and self._has_fallen_short:
            try:
                await self.writer.call(self._record, self._id, reason)
            except Exception as error:
                self._report(error)
        await self.writer.call(db.close)
        self.writer.close()
        succeeded = self.has_ended_well = self._has_succeeded(reason)
        self.crawler.stats.set_value("finish_reason_error", not succeeded)
        seconds = time.monotonic() - self._started
        heading = f"{self.spider.lock_name}: {self.status}, {seconds:.1f} s"
        level = logging.INFO if succeeded else logging.ERROR
        if self.is_alone:
            logger.log(level, "%s", "\n  ".join([heading, *self.account.lines()]))
        for hook in self.on_end:  # An engine that is stopped as it starts sends no later signal.
            hook()

    async def _check_outputs(self) -> None:
        if self.crawler.get_extension(FeedExporter):
            await self._outputs_closed.wait()
        if any(name.startswith("feedexport/failed") for name in self.crawler.stats.get_stats()):
            for cause in self.lost_outputs or ["could not store an output, as the log says"]:
                self.fall_short(cause)

    def _close_outputs(self) -> None:
        self._outputs_closed.set()

    def _end(self, run_id: int, reason: str) -> None:
        spider, finished = self.spider, reason == "finished"
        with transaction():
            if finished:
                spider.conclude()
            self.ledger.end(finished)
            self.status = self._judge(reason)
            if (
                spider.resume_key
                and finished
                and not (self.account.problems and spider.retry_failures)
            ):
                queries.clear_checkpoints(spider.resume_key)
            elif spider.resume_key and self.status == "interrupted":
                self.account.note("Run the same command again to continue.")
            self._record(run_id, reason)

    def _record(self, run_id: int, reason: str) -> None:
        if not (succeeded := self._has_succeeded(reason)):
            for note in self.notes_on_failure:
                self.account.note(note())
        facts = {"succeeded": succeeded, "arguments": self.spider.given}
        account = json.dumps(self.account.as_record() | facts, ensure_ascii=False)
        queries.finish_run(run_id, self.status, account)

    def _judge(self, reason: str) -> str:
        if reason not in ("finished", "failed", "start_error", ENOUGH):
            return "interrupted"
        if self.account.problems:
            stored = self.account.items.total() - self.account.items["dropped"]
            return "incomplete" if stored else "failed"
        return "trial" if self.is_trial or reason == ENOUGH else "complete"

    def _has_succeeded(self, reason: str) -> bool:
        if self.status == "incomplete":
            has_only_gaps = not (self._has_crashed or self._has_fallen_short)
            return self.spider.tolerates_gaps and reason == "finished" and has_only_gaps
        return self.status in ("complete", "trial")

    def _fetched(self, request: Request) -> None:
        if not request.meta.get("housekeeping"):
            self.account.pages["fetched"] += 1

    def _crashed(self, failure: Failure, response: Response | None) -> None:
        self._has_crashed = True
        url = getattr(response, "url", None)
        self.account.problem(f"an error in crawlsuite: {failure.value!r}", url)

    def _abort(self, error: Exception) -> None:
        self._has_crashed = True
        self._report(error)
        self.stop("failed")

    def _report(self, error: Exception) -> None:
        if isinstance(error, CrawlsuiteError):
            self.account.problem(str(error))
        elif isinstance(error, PeeweeException | OSError):
            self.account.problem(f"could not write to the database: {error}")
        else:
            logger.error("Unexpected error", exc_info=error)
            self.account.problem(f"an error in crawlsuite: {error!r}")

"""The base of every spider: one whose crawl is a recorded run."""

import hashlib
import inspect
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawlsuite.middlewares.addon import Fetching
from crawlsuite.runs.addon import Runs
from crawlsuite.runs.ledger import Ledger

if TYPE_CHECKING:
    from crawlsuite.runs.run import Run


class RunSpider(Spider):
    """A subclass takes its arguments as keyword parameters, and raises UsageError on a bad one."""

    run: "Run"
    lock_name: str  # What the run works on. Two runs with one lock name never overlap.
    resume_key: str | None = None  # Names the checkpoints. Without one, a run cannot resume.
    resume_within: timedelta | None = None
    retry_failures = False  # Whether a run that ended with problems is resumed too.
    tolerates_gaps = False  # Whether an incomplete run exits 0 all the same.
    force = False
    given: Collection[str] = ()  # The names of the arguments that it was called with.
    named_urls: Collection[str] = ()  # The user chose these, so they may be private addresses.

    @classmethod
    def arguments(cls) -> list[str]:
        return list(inspect.signature(cls).parameters)

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """`custom_settings` and `-s` replace a whole table, so ADDONS may have lost ours."""
        super().update_settings(settings)
        for order, addon in enumerate((Fetching, Runs)):
            settings.setdefault_in_component_priority_dict("ADDONS", addon, order)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # scrapyd adds arguments of its own, such as _job.
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}
        if unknown := sorted(given.keys() - cls.arguments()):
            known = ", ".join(cls.arguments())
            raise UsageError(f"{cls.name} has no argument {unknown[0]!r}. It takes: {known}")
        spider = super().from_crawler(crawler, *args, **given)
        spider.given = sorted(given)
        return spider

    def suggest(self, setting: str, value: object) -> None:
        """Give a setting a default of the spider's own, which the user's configuration outranks."""
        self.settings.set(setting, value, "addon")

    def make_resumable(self, *arguments: object) -> None:
        """Let the run resume one that had the same lock name and these same arguments."""
        digest = hashlib.sha256(repr(arguments).encode()).hexdigest()[:16]
        self.resume_key = f"{self.lock_name} {digest}"

    def prepare(self) -> None:
        """The database is open, and the lock is yet to be taken. Called on the database thread."""

    def open_ledger(self, run: "Run") -> Ledger:
        """Make what stores the run's items. The database is not open yet."""
        raise NotImplementedError

    def request(
        self, url: str, callback: Any, errback: Any = None, *, priority: int = 0, **meta: Any
    ) -> Request:
        """`meta["asked"]` keeps the address through redirects. Spiders do their own dedup."""
        errback, meta["asked"] = errback or self.on_failure, url
        return Request(
            url, callback, errback=errback, priority=priority, meta=meta, dont_filter=True
        )

    def on_failure(self, failure: Failure) -> Iterable[Any] | None:
        raise NotImplementedError

    def conclude(self) -> None:
        """The crawl has run to its end. The last chance to add to the account."""

    def follow_up(self) -> Iterable[Request]:
        """Asked each time that nothing is left to fetch. The crawl ends when there is none."""
        return ()

    def last_items(self) -> Iterable[Any]:
        """Those that had to wait until everything was fetched."""
        return ()

    def progress(self) -> str:
        return self.run.account.progress()


def html_of(response: Response) -> str:
    return response.text if isinstance(response, TextResponse) else ""


def is_gone(error: BaseException | None) -> bool:
    return isinstance(error, HttpError) and error.response.status in (404, 410)


def is_moved_for_good(asked: Request | Response) -> bool:
    return set(asked.meta.get("redirect_reasons", [302])) <= {301, 308}

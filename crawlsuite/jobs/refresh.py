"""A refresh: crawl the tracked stores side by side, match once, and say what changed."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from peewee import PeeweeException
from scrapy import Spider
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.markup import clean
from crawlsuite.jobs.crawls import Crawl, crawl_side_by_side
from crawlsuite.jobs.messages import ANY_STORE
from crawlsuite.jobs.stores import built_in_stores, coverage_of
from crawlsuite.loading.queries.unfinished import in_hub, unfinished_loads
from crawlsuite.matching.matcher import Matcher
from crawlsuite.redact import redact
from crawlsuite.reports.alerts import report_changes
from crawlsuite.reports.queries.outbox import Mark, end_of_history, progress_of
from crawlsuite.storage.models import Store
from crawlsuite.storage.timestamps import timestamp

FAILURES = CrawlsuiteError, PeeweeException, OSError
NO_NEWS = "There is no change to report for your products."


@dataclass
class Refreshed:
    stores: int = 0
    problems: list[str] = field(default_factory=list)
    was_interrupted: bool = False


def refresh(
    settings: Settings,
    stores: Sequence[Store],
    *,
    is_full: bool = False,
    accepted: Mapping[str, str] | None = None,
    say: Callable[[str], object] = print,
) -> Refreshed:
    """It needs the main thread, and a process in which nothing has crawled yet."""
    since, matcher = timestamp(), Matcher(settings)  # A bad setting fails before any crawl.
    crawls = plan(stores, built_in_stores(settings), is_full, say)
    if not crawls:
        say("There is nothing to refresh. Track a shop with `crawlsuite stores add URL`.")
        return Refreshed()
    hub_ids = sorted({store.hub_id for store in crawls})
    for hub_id in hub_ids:
        progress_of(hub_id, since)  # Should this end early, the next report starts from here.
    for crawl in crawls.values():
        crawl.arguments.update(accepted or {})
    crawl_side_by_side(settings, list(crawls.values()))

    result = Refreshed(len(crawls))
    result.was_interrupted = any(crawl.status == "interrupted" for crawl in crawls.values())
    for crawl in crawls.values():
        say("\n  ".join([f"{clean(crawl.name)}: {crawl.status}", *crawl.account.lines()]))
        if crawl.status != "complete":
            result.problems.append(f"{crawl.name}: {_trouble(crawl)}")

    if result.was_interrupted:
        return result

    for hub_id in hub_ids:
        its = [crawl for store, crawl in crawls.items() if store.hub_id == hub_id]
        troubles = [
            f"{crawl.name}: crawl in trouble: {_trouble(crawl)}"
            for crawl in its
            if crawl.status != "complete"
        ]
        unfinished = unfinished_loads(in_hub(hub_id))
        result.problems += unfinished
        troubles += unfinished
        try:
            matched: Mark | None = end_of_history()
            say(str(matcher.match(hub_id)))
        except FAILURES as error:
            matched = None
            failure = redact(f"The products of hub {hub_id} were not matched: {error}")
            say(failure)
            result.problems.append(failure)
            troubles.append(failure)
        try:
            say(report_changes(settings, hub_id, since, troubles, matched) or NO_NEWS)
        except FAILURES as error:
            result.problems.append(f"The changes of hub {hub_id} were not delivered.")
            say(redact(str(error)))
    return result


def plan(
    stores: Sequence[Store],
    built_in: Mapping[str, type[Spider]],
    is_full: bool,
    say: Callable[[str], object],
) -> dict[Store, Crawl]:
    crawls = {}
    for store in dict.fromkeys(stores):
        coverage = coverage_of(store)
        if coverage.is_paused or not coverage.is_tracked:
            say(f"{clean(store.name)}: left alone, as it is {coverage}.")
            continue
        crawls[store] = crawl_of(store, coverage.pages, built_in)
        if not is_full:
            crawls[store].arguments["quick"] = "1"
    return crawls


def crawl_of(store: Store, pages: list[str] | None, built_in: Mapping[str, type[Spider]]) -> Crawl:
    """Of these pages, or with None of the whole shop."""
    arguments = {"hub": str(store.hub_id)}
    if pages:
        arguments["urls"] = json.dumps(pages)
    if store.selector not in built_in:
        arguments["store"] = store.selector
    return Crawl(store.name, built_in.get(store.selector, ANY_STORE), arguments)


def _trouble(crawl: Crawl) -> str:
    return "; ".join([crawl.status, *crawl.account.problems])

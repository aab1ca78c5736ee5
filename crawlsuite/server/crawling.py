"""The crawls behind the page's buttons. Each is a `Child` that reports in lines of JSON."""

import json
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import page_url
from crawlsuite.jobs import stores
from crawlsuite.jobs.children import tell_parent
from crawlsuite.jobs.crawls import crawl_side_by_side
from crawlsuite.jobs.refresh import FAILURES, crawl_of, refresh
from crawlsuite.jobs.reviews import give_verdict, product_at, products_on
from crawlsuite.jobs.worker import child_settings
from crawlsuite.matching.matcher import Matcher
from crawlsuite.redact import redact
from crawlsuite.shops.queries.stores import store_at
from crawlsuite.storage.database import open_database
from crawlsuite.storage.locks import STORE
from crawlsuite.storage.models import Benchmark, Store

REPORT_SECONDS = 0.3


class Progress:
    """An extension that tells how many pages each store has given."""

    _pages: ClassVar[Counter[str]] = Counter()

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._told_at = crawler, 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        progress = cls(crawler)
        crawler.signals.connect(progress._count, signals.response_received)
        return progress

    def _count(self) -> None:
        self._pages[getattr(self._crawler.spider, "lock_name", "").removeprefix(STORE)] += 1
        if time.monotonic() > self._told_at + REPORT_SECONDS:
            self._told_at = time.monotonic()
            _tell(pages=self._pages)


def refresh_stores(settings: Settings, store_ids: list[int], hold: str | None = None) -> str:
    chosen, accepted = list(map(Store.get_by_id, store_ids)), {"accept": hold} if hold else {}
    result = refresh(settings, chosen, is_full=bool(hold), accepted=accepted, say=lambda _: None)
    if result.problems:
        raise CrawlsuiteError("\n".join(result.problems))
    return f"Refreshed {result.stores} {'store' if result.stores == 1 else 'stores'}."


def add_offer(settings: Settings, benchmark_id: int, url: str) -> str:
    """A page that turns out to sell nothing leaves no store behind, and is not tracked."""
    ours = Benchmark.get_by_id(benchmark_id)
    is_new = not store_at(url, ours.hub_id)
    store = stores.store_of_page(settings, url, ours.hub_id)
    crawl = crawl_of(store, [page_url(url)], stores.built_in_stores(settings))
    crawl_side_by_side(settings, [crawl])
    if products_on(url, ours.hub_id) and stores.coverage_of(store).pages is not None:
        stores.add_pages(settings, [url], None, ours.hub_id)
    if product_id := product_at(url, ours):
        return give_verdict(Matcher(settings), "confirm", benchmark_id, product_id)
    if is_new:
        stores.remove_store(store)
    raise CrawlsuiteError(
        "\n".join(["No product was found at that address.", *crawl.account.problems])
    )


JOBS: dict[str, Callable[..., str]] = {
    "refresh": refresh_stores,
    "offer": add_offer,
}


def serve(options: dict[str, Any]) -> None:
    settings = child_settings(options["overrides"])
    settings["EXTENSIONS"][Progress] = 0
    try:
        open_database(settings["APP_DATABASE_URL"])
        _tell(outcome=JOBS[options["job"]](settings, **options["arguments"]), has_failed=False)
    except (*FAILURES, UsageError) as error:
        _tell(outcome=redact(str(error)), has_failed=True)


def _tell(**news: object) -> None:
    tell_parent(json.dumps(news))

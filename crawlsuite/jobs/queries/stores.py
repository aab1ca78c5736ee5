"""All that the database holds of one store: to describe it, and to remove it."""

import json
from bisect import bisect_right
from typing import Any, NamedTuple

from crawlsuite.jobs.queries.jobs import Job
from crawlsuite.loading.queries.currencies import STORE_OWNERS, LoadedCurrency
from crawlsuite.loading.queries.removals import delete_products
from crawlsuite.runs.queries import Checkpoint, RunRecord
from crawlsuite.shops.queries.stores import find_store
from crawlsuite.shops.queries.tables import Memory
from crawlsuite.shops.rows import GONE
from crawlsuite.storage.bulk import delete_in_turns
from crawlsuite.storage.database import db, give_way
from crawlsuite.storage.locks import store_lock
from crawlsuite.storage.models import (
    CrawledProduct,
    Match,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import Verdict

NARROWING = {"urls", "max_results"}  # The arguments that keep a crawl from the whole shop.
REMOVED_AT_ONCE = 500


class Holdings(NamedTuple):
    products: int
    matches: int
    verdicts: int
    prices: int
    runs: int


def locks_of(store: Store) -> set[str]:
    """A crawl that names no hub fills the first store with its selector, in whichever hub."""
    hubs = (store.hub_id, None) if find_store(store.selector) == store else (store.hub_id,)
    return {store_lock(store.selector, hub_id) for hub_id in hubs}


def add_store(hub_id: int, name: str, selector: str, url: str) -> Store:
    store: Store = Store.create(hub_id=hub_id, name=name, selector=selector, url=url)
    return store


def change_store(store: Store, **values: str) -> None:
    Store.update(**values).where(Store.id == store.id).execute()
    for name, value in values.items():
        setattr(store, name, value)


def holdings(store: Store) -> Holdings:
    return Holdings(
        _products(store).count(),
        _matches(store).count(),
        Verdict.select().where(Verdict.crawler_id == store.id).count(),
        PriceEvent.select().where(PriceEvent.crawler_id == store.id).count(),
        _runs(store).count(),
    )


def last_good_crawl(store: Store) -> str | None:
    run = _runs(store).where(RunRecord.status == "complete").first()
    return str(run.finished_at) if run else None


def crawled_pages(store: Store) -> list[str]:
    its = CrawledProduct.crawler_id == store.id, CrawledProduct.status != GONE
    urls = CrawledProduct.select(CrawledProduct.url).where(*its).scalars()
    return sorted({url.partition("#")[0] for url in urls})


def was_crawled_whole(store: Store) -> bool:
    """Whether any crawl was asked for the whole shop, and not for some pages or a trial."""
    accounts = [(run, json.loads(run.account)) for run in _runs(store)]
    if any(NARROWING.isdisjoint(a["arguments"]) for _, a in accounts if "arguments" in a):
        return True
    # Release 0.1 recorded no arguments. Its crawls of given pages used no feed, and fetched only
    # those pages and the home page.
    old = [(run, a) for run, a in accounts if "arguments" not in a and run.status == "complete"]
    if not old:
        return False
    if Memory.select().where(Memory.crawler_id == store.id, Memory.sources != "[]").exists():
        return True
    found_at = _times_found(store)
    return any(
        account["pages"].get("fetched", 0) > bisect_right(found_at, str(run.finished_at)) + 1
        for run, account in old
    )


def _times_found(store: Store) -> list[str]:
    """When each page first gave a product, the earliest first."""
    events = PriceEvent.select(PriceEvent.url, PriceEvent.seen_at).where(
        PriceEvent.crawler_id == store.id, PriceEvent.event == "new"
    )
    latest_first = db.execute(events.order_by(PriceEvent.id.desc()))
    return sorted({url.partition("#")[0]: str(time) for url, time in latest_first}.values())


def delete_store(store: Store) -> None:
    """Ids are reused, so whatever stayed behind would pass to the next store.

    Its own row goes last, so a removal that is cut short can be made again.
    """
    locks = locks_of(store)
    Job.update(status="cancelled", outcome="its store was removed").where(
        Job.lock_name.in_(locks), Job.status.in_(["waiting", "running", "cancelling"])
    ).execute()
    for resume_key in list(Checkpoint.select(Checkpoint.resume_key).distinct().scalars()):
        if resume_key.rpartition(" ")[0] in locks:
            delete_in_turns(Checkpoint._meta.table_name, "task = ?", resume_key)
    while ids := list(_products(store).limit(REMOVED_AT_ONCE).scalars()):
        delete_products(ids)
        give_way()
    for table in _own_tables_by_store():
        delete_in_turns(table, "crawler_id = ?", store.id)
    LoadedCurrency.delete().where(
        LoadedCurrency.owner.in_(STORE_OWNERS), LoadedCurrency.owner_id == store.id
    ).execute()
    RunRecord.delete().where(RunRecord.subject.in_(locks)).execute()
    Store.delete().where(Store.id == store.id).execute()


def _own_tables_by_store() -> list[str]:
    ours = (table for table in db.get_tables() if table.startswith("crawlsuite_"))
    return [t for t in ours if any(column.name == "crawler_id" for column in db.get_columns(t))]


def _products(store: Store) -> Any:
    return ProductRow.select(ProductRow.id).where(ProductRow.crawler_id == store.id)


def _matches(store: Store) -> Any:
    return Match.select(Match.benchmark_id).where(Match.product_id.in_(_products(store)))


def _runs(store: Store) -> Any:
    """The newest first."""
    its = RunRecord.subject.in_(locks_of(store))
    return RunRecord.select().where(its).order_by(RunRecord.id.desc())

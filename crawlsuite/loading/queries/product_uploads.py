"""A person's file of products: its store, its rows and their price history."""

from collections.abc import Iterable
from urllib.parse import urljoin

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.quantities import read_measure
from crawlsuite.loading.identity import Given, Row, folded, size_of
from crawlsuite.loading.queries.consequences import Consequences
from crawlsuite.loading.queries.currencies import keep_currency, loaded_currency
from crawlsuite.loading.queries.removals import remove_products
from crawlsuite.loading.queries.unfinished import marked_unfinished
from crawlsuite.loading.queries.uploads import Batch, Saved, Upload
from crawlsuite.loading.source import NO_FILE, Source
from crawlsuite.shops.queries.products import record_prices
from crawlsuite.storage.database import db, lock, transaction
from crawlsuite.storage.details import IDENTIFIERS
from crawlsuite.storage.locks import store_lock
from crawlsuite.storage.models import (
    DEFAULT_HUB,
    OWN_FIELDS,
    CrawledProduct,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.timestamps import timestamp

OPTIONAL = ("category", "description", "amount", "units", "url")


def save_products(
    name: str,
    hub_id: int | None,
    rows: Iterable[Given],
    source: Source = NO_FILE,
    replace: bool = False,
) -> Saved:
    """Add or update a store's products, and add the store if it is new."""
    store = _find_store(name, hub_id)
    lock_name = store_lock(store.selector, store.hub_id) if store else store_lock(name, hub_id)
    with lock(lock_name):
        with transaction():
            store = _find_store(name, hub_id) or Store.create(
                hub_id=hub_id or DEFAULT_HUB, name=name, selector=name, url=_home(rows)
            )
        upload = Upload(ProductRow, "crawler_id", store.id, dict.fromkeys(OPTIONAL) | {"price": 0})
        records, consequences = _Records(store.id), Consequences(store)
        upload.fixed_urls = set(records.key_of)
        targets = upload.plan(rows, replace)
        with transaction(), marked_unfinished(store.hub_id, store.id, source, replace):
            keep_currency("store", store.id, source.currency, source.corrects_currency)
            records.loaded_currency = loaded_currency("store", store.id)
            for batch in upload.save(rows, targets):
                records.correct_crawled(batch)
                records.add_prices(batch)
                consequences.draw(batch)
            for gone in upload.left_out():
                records.add_events("gone", gone)
                remove_products(store.id, {row["id"]: records.key(row) for row in gone})
            count = ProductRow.select().where(upload.is_its).count()
            # A crawled store dates from its crawl.
            fresh = {} if records.key_of else {"updated_at": timestamp()}
            Store.update(num_products=count, **fresh).where(Store.id == store.id).execute()
    return upload.saved


class _Records:
    """What is kept of a store's products beside their rows: crawled facts and price history."""

    def __init__(self, store_id: int) -> None:
        self.store_id, self.in_store = store_id, CrawledProduct.crawler_id == store_id
        query = CrawledProduct.select(
            CrawledProduct.url, CrawledProduct.key, OWN_FIELDS["currency"]
        )
        crawled = db.execute(query.where(self.in_store)).fetchall()
        self.key_of = {url: key for url, key, _ in crawled}
        self.currencies = {url: currency for url, _, currency in crawled}
        self.loaded_currency: str | None = None

    def key(self, row: Row) -> str:
        return str(self.key_of.get(row["url"]) or row["url"] or row["sku"])

    def correct_crawled(self, batch: Batch) -> None:
        for old, row in batch.changes:
            facts = {
                "sku_known": old["sku"] != row["sku"],
                "size_known": size_of(old) != size_of(row),
            }
            known = {fact: True for fact, is_given in facts.items() if is_given}
            known |= {name: row[name] for name in IDENTIFIERS if old[name] != row[name]}
            if known and row["url"] in self.key_of:
                its = CrawledProduct.key == self.key(row)
                CrawledProduct.update(**known).where(self.in_store, its).execute()

    def add_prices(self, batch: Batch) -> None:
        """A loaded price is a price seen, as a crawled one is."""
        for old, row in batch.changes:
            if self.key(old) != self.key(row):
                its = PriceEvent.crawler_id == self.store_id, PriceEvent.key == self.key(old)
                PriceEvent.update(key=self.key(row)).where(*its).execute()
        changed = [(old, row) for old, row in batch.changes if _is_new_offer(old, row)]
        self.add_events("new", batch.new + [row for old, row in changed if not old["price"]])
        self.add_events("repriced", [row for old, row in changed if old["price"]])

    def add_events(self, event: str, rows: list[Row]) -> None:
        record_prices(self.store_id, event, (self._event(row) for row in rows if row["price"]))

    def _event(self, row: Row) -> Row:
        currency = self.currencies.get(row["url"], self.loaded_currency)
        return row | {"key": self.key(row), "url": row["url"] or "", "currency": currency}


def _is_new_offer(old: Row, row: Row) -> bool:
    if (old["price"], size_of(old)) != (row["price"], size_of(row)):
        return True
    return old["name"] != row["name"] and read_measure(old["name"]) != read_measure(row["name"])


def _find_store(name: str, hub_id: int | None) -> Store | None:
    stores = [s for s in Store.select().order_by(Store.id) if hub_id in (None, s.hub_id)]
    found = [s for s in stores if s.selector == name]
    found += [s for s in stores if folded(name) in (folded(s.selector), folded(s.name))]
    if len(hubs := sorted({store.hub_id for store in found})) > 1:
        raise CrawlsuiteError(
            f"The store {name!r} is in hubs {', '.join(map(str, hubs))}. Give --hub."
        )
    return found[0] if found else None


def _home(rows: Iterable[Given]) -> str:
    """The hub needs an absolute address. One under `.invalid` can never be somebody's site."""
    url: str = next((row["url"] for row in rows if "url" in row), "https://store.invalid")
    return urljoin(url, "/")

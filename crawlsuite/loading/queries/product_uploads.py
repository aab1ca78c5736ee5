"""A person's file of products: its store, its rows and their price history."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin

from crawlsuite.extract.quantities import read_quantity
from crawlsuite.loading.queries.currencies import keep_currency, loaded_currency
from crawlsuite.loading.queries.uploads import Given, Row, Saved, Upload, folded, size_of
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
    name: str, hub_id: int | None, rows: Sequence[Given], currency: str | None = None
) -> Saved:
    """Add or update a store's products, and add the store if it is new."""
    store = _find_store(name, hub_id)
    lock_name = store_lock(store.selector, store.hub_id) if store else store_lock(name, hub_id)
    with lock(lock_name), transaction():
        store = _find_store(name, hub_id) or Store.create(
            hub_id=hub_id or DEFAULT_HUB, name=name, selector=name, url=_home(rows)
        )
        keep_currency("store", store.id, currency)
        in_store = CrawledProduct.crawler_id == store.id
        upload = Upload(ProductRow, "crawler_id", store.id, dict.fromkeys(OPTIONAL) | {"price": 0})
        keys = CrawledProduct.select(CrawledProduct.url, CrawledProduct.key).where(in_store)
        key_of = dict(db.execute(keys).fetchall())
        upload.fixed_urls = set(key_of)
        saved = upload.save(rows)
        for old, row in upload.changes:
            facts = {
                "sku_known": old["sku"] != row["sku"],
                "size_known": size_of(old) != size_of(row),
            }
            known = {fact: True for fact, is_given in facts.items() if is_given}
            known |= {name: row[name] for name in IDENTIFIERS if old[name] != row[name]}
            if known and row["url"] in key_of:
                its = CrawledProduct.key == key_of[row["url"]]
                CrawledProduct.update(**known).where(in_store, its).execute()
        _record_history(store.id, upload, key_of)
        count = len(upload.stored) + saved.added
        # A crawled store dates from its crawl.
        fresh = {} if key_of else {"updated_at": timestamp()}
        Store.update(num_products=count, **fresh).where(Store.id == store.id).execute()
    return saved


def _record_history(store_id: int, upload: Upload, key_of: dict[str, str]) -> None:
    """A loaded price is a price seen, as a crawled one is."""
    own = CrawledProduct.select(CrawledProduct.url, OWN_FIELDS["currency"])
    currencies = dict(db.execute(own.where(CrawledProduct.crawler_id == store_id)).fetchall())
    loaded = loaded_currency("store", store_id)

    def key(row: Row) -> str:
        return str(key_of.get(row["url"]) or row["url"] or row["sku"])

    def offer(row: Row) -> tuple[Any, ...]:
        return row["price"], size_of(row), read_quantity(row["name"])

    def event(row: Row) -> Row:
        return row | {
            "key": key(row),
            "url": row["url"] or "",
            "currency": currencies.get(row["url"], loaded),
        }

    for old, row in upload.changes:
        if key(old) != key(row):
            its = PriceEvent.crawler_id == store_id, PriceEvent.key == key(old)
            PriceEvent.update(key=key(row)).where(*its).execute()
    changed = [(old, row) for old, row in upload.changes if offer(old) != offer(row)]
    for name, rows in (
        ("new", upload.new + [row for old, row in changed if not old["price"]]),
        ("repriced", [row for old, row in changed if old["price"]]),
    ):
        record_prices(store_id, name, (event(row) for row in rows if row["price"]))


def _find_store(name: str, hub_id: int | None) -> Store | None:
    stores = [s for s in Store.select().order_by(Store.id) if hub_id in (None, s.hub_id)]
    found = [s for s in stores if s.selector == name]
    found += [s for s in stores if folded(name) in (folded(s.selector), folded(s.name))]
    return found[0] if found else None


def _home(rows: Sequence[Given]) -> str:
    """The hub needs an absolute address. One under `.invalid` can never be somebody's site."""
    url: str = next((row["url"] for row in rows if "url" in row), "https://store.invalid")
    return urljoin(url, "/")

"""A store's row in `crawlers`."""

from peewee import fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.locks import STORE
from crawlsuite.storage.models import (
    DEFAULT_HUB,
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    ProductRow,
    Store,
)
from crawlsuite.storage.timestamps import timestamp


def find_store(selector: str) -> Store | None:
    store: Store | None = (
        Store.select().where(Store.selector == selector).order_by(Store.id).first()
    )
    return store


def stored_address(selector: str) -> str | None:
    store = find_store(selector)
    return store.url if store else None


def hub_to_match(subject: str) -> int | None:
    """After a run on `subject`: the hub whose benchmarks need matching, if that is a store."""
    store = find_store(subject.removeprefix(STORE)) if subject.startswith(STORE) else None
    if store and Benchmark.select().where(Benchmark.hub_id == store.hub_id).exists():
        return store.hub_id
    return None


def open_store(selector: str, url: str) -> Store:
    """Find or add the store, and flag it as being crawled. The caller holds its lock."""
    if not (url or find_store(selector)):
        raise CrawlsuiteError(f"there is no store {selector!r} yet. Give its address as -a url=")
    store = find_store(selector) or Store.create(
        hub_id=DEFAULT_HUB, name=selector, selector=selector, url=url
    )
    Store.update(processing=True).where(Store.id == store.id).execute()
    deleted_in_the_hub = ~fn.EXISTS(ProductRow.select(ProductRow.id).where(ITS_ROW))
    CrawledProduct.delete().where(
        CrawledProduct.crawler_id == store.id, deleted_in_the_hub
    ).execute()
    return store


def set_address(store_id: int, url: str) -> None:
    Store.update(url=url).where(Store.id == store_id).execute()


def close_store(store_id: int, *, refreshed: bool) -> None:
    products = ProductRow.select().where(ProductRow.crawler_id == store_id).count()
    freshness = {"updated_at": timestamp()} if refreshed else {}
    Store.update(processing=False, num_products=products, **freshness).where(
        Store.id == store_id
    ).execute()

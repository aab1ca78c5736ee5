"""A store's row in `crawlers`."""

from itertools import chain, count

from peewee import fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import is_web_url
from crawlsuite.shops.homes import shop_key
from crawlsuite.storage.locks import locked_store
from crawlsuite.storage.models import (
    DEFAULT_HUB,
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    ProductRow,
    Store,
)
from crawlsuite.storage.timestamps import timestamp


def stores_of(hub_id: int | None) -> list[Store]:
    """With no hub, those of all hubs, the default one's first."""
    query = Store.select().order_by(Store.hub_id != DEFAULT_HUB, Store.id)
    return list(query if hub_id is None else query.where(Store.hub_id == hub_id))


def find_store(selector: str, hub_id: int | None = None) -> Store | None:
    return next((store for store in stores_of(hub_id) if store.selector == selector), None)


def store_named(name: str, hub_id: int | None = None) -> Store | None:
    """By its selector, which never changes, or by the name that people see."""
    named = (s for s in stores_of(hub_id) if name.casefold() in map(str.casefold, names_of(s)))
    return find_store(name, hub_id) or next(named, None)


def names_of(store: Store) -> tuple[str, str]:
    return store.name, store.selector


def store_at(url: str, hub_id: int | None = None) -> Store | None:
    """The hub's store for the shop that has this page, however its address is spelt."""
    stores = (store for store in stores_of(hub_id or DEFAULT_HUB) if is_web_url(store.url))
    return next((store for store in stores if shop_key(store.url) == shop_key(url)), None)


def name_for(url: str, hub_id: int | None = None) -> str:
    """A free name for a new store: its host, and if that is taken its port or a number too."""
    numbered = (f"{shop_key(url)}-{number}" for number in count(2))
    names = chain([shop_key(url).rsplit(":", 1)[0], shop_key(url)], numbered)
    return next(name for name in names if not store_named(name, hub_id or DEFAULT_HUB))


def stored_address(selector: str) -> str | None:
    store = find_store(selector)
    return store.url if store else None


def hub_to_match(subject: str) -> int | None:
    """After a run on `subject`: the hub whose benchmarks need matching, if that is a store."""
    locked = locked_store(subject)
    store = find_store(*locked) if locked else None
    if store and Benchmark.select().where(Benchmark.hub_id == store.hub_id).exists():
        return store.hub_id
    return None


def open_store(selector: str, url: str, hub_id: int | None = None) -> Store:
    """Find or add the store. The caller holds its lock."""
    store = find_store(selector, hub_id)
    if not (url or store):
        raise CrawlsuiteError(f"there is no store {selector!r} yet. Give its address as -a url=")
    store = store or Store.create(
        hub_id=hub_id or DEFAULT_HUB, name=selector, selector=selector, url=url
    )
    deleted_in_the_hub = ~fn.EXISTS(ProductRow.select(ProductRow.id).where(ITS_ROW))
    CrawledProduct.delete().where(
        CrawledProduct.crawler_id == store.id, deleted_in_the_hub
    ).execute()
    return store


def flag_as_crawled(store_id: int) -> None:
    Store.update(processing=True).where(Store.id == store_id).execute()


def set_address(store_id: int, url: str) -> None:
    Store.update(url=url).where(Store.id == store_id).execute()


def close_store(store_id: int, *, refreshed: bool) -> None:
    products = ProductRow.select().where(ProductRow.crawler_id == store_id).count()
    freshness = {"updated_at": timestamp()} if refreshed else {}
    Store.update(processing=False, num_products=products, **freshness).where(
        Store.id == store_id
    ).execute()

"""Adding, renaming, pausing and removing stores."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from scrapy import Spider
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader

from crawlsuite.extract.urls import as_typed, home_of, page_key, page_url, site_of, without_login
from crawlsuite.jobs.queries import stores as queries
from crawlsuite.runs import arguments
from crawlsuite.shops.homes import shop_key
from crawlsuite.shops.queries import tracking
from crawlsuite.shops.queries.stores import name_for, store_at, store_named, stores_of
from crawlsuite.storage.database import lock, transaction
from crawlsuite.storage.locks import matching_lock
from crawlsuite.storage.models import DEFAULT_HUB, Store

LONGEST_NAME = 100


@dataclass(frozen=True)
class Coverage:
    """What a refresh reads of a store."""

    pages: list[str] | None  # None for the whole shop.
    is_paused: bool

    @property
    def is_tracked(self) -> bool:
        return self.pages != []

    def __str__(self) -> str:
        if self.pages == []:
            return "not tracked"
        count = len(self.pages or ())
        what = f"{count} page{'s' * (count > 1)}" if count else "whole shop"
        return f"paused ({what})" if self.is_paused else what


def coverage_of(store: Store) -> Coverage:
    asked = tracking.tracking_of(store.id)
    if asked.is_added:
        return Coverage(tracking.only_pages(store.id), asked.is_paused)
    is_whole = queries.was_crawled_whole(store)
    return Coverage(None if is_whole else queries.crawled_pages(store), asked.is_paused)


def built_in_stores(settings: BaseSettings) -> dict[str, type[Spider]]:
    """The spiders that are tied to one shop, by their store's selector."""
    loader = get_spider_loader(settings)
    spiders = {name: loader.load(name) for name in loader.list()}
    return {name: spider for name, spider in spiders.items() if hasattr(spider, "home")}


def get_store(name: str, hub_id: int | None = None) -> Store:
    everyone = stores_of(hub_id)
    hubs = sorted({store.hub_id for store in everyone})
    found = [store for hub in hubs if (store := store_named(name, hub))]
    if len(found) > 1:
        where = ", ".join(str(store.hub_id) for store in found)
        raise UsageError(f"There is a store {name!r} in hubs {where}. Give --hub.")
    if not found:
        raise UsageError(f"There is no store {name!r}. `crawlsuite stores list` shows them.")
    return found[0]


def add_shop(
    settings: BaseSettings, url: str, name: str | None = None, hub_id: int = DEFAULT_HUB
) -> Store:
    """Track a whole shop. If the hub has a store for it, that is the one."""
    address = page_url(_address(url))
    with transaction():
        store = _store_for(address, name, hub_id, built_in_stores(settings))
        if coverage_of(store).pages is not None:  # No crawl has proved its old address.
            queries.change_store(store, url=address)
        tracking.track(store.id, None)
    return store


def add_pages(
    settings: BaseSettings, urls: Sequence[str], name: str | None = None, hub_id: int = DEFAULT_HUB
) -> list[Store]:
    """Track only these pages of their shops, beside any that were added before."""
    by_shop: dict[str, list[str]] = {}
    for url in map(_address, urls):
        by_shop.setdefault(shop_key(url), []).append(page_url(url))
    if not by_shop:
        raise UsageError("Give the address of at least one page.")
    if name and len(by_shop) > 1:
        raise UsageError(f"One name cannot serve several shops: {', '.join(by_shop)}.")
    stores, built_in = [], built_in_stores(settings)
    with transaction():
        for pages in by_shop.values():
            store = _store_for(home_of(pages[0]), name, hub_id, built_in)
            known = coverage_of(store).pages or []
            tracking.track(store.id, list({page_key(p): p for p in known + pages}.values()))
            stores.append(store)
    return stores


def store_of_page(settings: BaseSettings, url: str, hub_id: int) -> Store:
    """The store of that page's shop. It is added if need be, and nothing more is tracked."""
    with transaction():
        return _store_for(home_of(url), None, hub_id, built_in_stores(settings))


def rename_store(store: Store, name: str) -> None:
    """The selector stays, since runs, the hub's messages and a selectors file go by it."""
    with transaction():
        name = _name(name)
        if (other := store_named(name, store.hub_id)) not in (None, store):
            raise UsageError(_taken(name, other))
        queries.change_store(store, name=name)


def pause_store(store: Store, is_paused: bool = True) -> None:
    tracking.set_paused(store.id, is_paused)


def remove_store(store: Store) -> None:
    """Raises `Busy`, having removed nothing, while the store is being crawled."""
    with ExitStack() as held:
        for name in queries.locks_of(store):
            held.enter_context(lock(name, patience=0.3))
        held.enter_context(lock(matching_lock(store.hub_id), wait=True))
        with transaction():
            queries.delete_store(store)


def _store_for(url: str, name: str | None, hub_id: int, built_in: Mapping[str, Any]) -> Store:
    name = None if name is None else _name(name)
    own_spider = next((n for n, s in built_in.items() if shop_key(s.home) == shop_key(url)), None)
    store, namesake = store_at(url, hub_id), name and store_named(name, hub_id)
    if name and namesake and namesake != store:
        if store or not _has_no_shop(namesake):
            raise UsageError(_taken(name, namesake))
        store = namesake
        queries.change_store(store, url=url)
    if store is None:
        choices = (own_spider, name if name and arguments.is_name(name) else None)
        free = (choice for choice in choices if choice and not store_named(choice, hub_id))
        selector = next(free, None) or name_for(url, hub_id)
        return queries.add_store(hub_id, name or selector, selector, url)
    if not arguments.is_name(store.selector):  # A loaded store's may be one that no spider takes.
        queries.change_store(store, selector=name_for(url, hub_id))
    return store


def _has_no_shop(store: Store) -> bool:
    """As one that was loaded from a file without addresses, or that the hub has only seeded."""
    is_empty = not (queries.holdings(store).products or coverage_of(store).is_tracked)
    return is_empty or site_of(store.url).endswith(".invalid")


def _address(text: str) -> str:
    if not (url := as_typed(text.strip())):
        raise UsageError(f"{text[:200]!r} is not an address such as https://shop.example")
    return url


def _name(text: str) -> str:
    if not (0 < len(name := text.strip()) <= LONGEST_NAME and name.isprintable()):
        raise UsageError(f"A store's name is one line of up to {LONGEST_NAME} characters.")
    return name


def _taken(name: str, other: Store) -> str:
    return f"The name {name!r} belongs to the store {other.name} at {without_login(other.url)}."

"""A store's row in `crawlers`, and taking products out of it."""

from collections.abc import Collection, Mapping

from peewee import Case, fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.shops.catalogue import Known
from crawlsuite.shops.queries.products import OFFER, record_prices, stored_products
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.locks import STORE
from crawlsuite.storage.models import (
    DEFAULT_HUB,
    HAND_MADE,
    HUB_FIELDS,
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductImage,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import Pair, count_matches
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


def known_products(store_id: int) -> list[Known]:
    columns = CrawledProduct.key, CrawledProduct.url, CrawledProduct.status
    real_sku = Case(None, [(CrawledProduct.sku_known, ProductRow.sku)])
    rows = (
        CrawledProduct.select(*columns, ProductRow.name, real_sku, ProductRow.price)
        .join(ProductRow, on=ITS_ROW)
        .where(CrawledProduct.crawler_id == store_id)
    )
    return [Known(*row) for row in rows.tuples().iterator()]


def set_status(store_id: int, keys: Collection[str], status: str) -> None:
    for chunk in chunked(keys):
        CrawledProduct.update(status=status).where(
            CrawledProduct.crawler_id == store_id, CrawledProduct.key.in_(chunk)
        ).execute()


def move_products(store_id: int, urls: Mapping[str, str]) -> None:
    """Give products, by key, the address that the store now uses for them."""
    in_store = ProductRow.crawler_id == store_id
    for key, product in stored_products(store_id, urls).items():
        if not ProductRow.select().where(in_store, ProductRow.url == urls[key]).exists():
            ProductRow.update(url=urls[key]).where(ProductRow.id == product["id"]).execute()
            CrawledProduct.update(url=urls[key]).where(
                CrawledProduct.crawler_id == store_id, CrawledProduct.key == key
            ).execute()


def hand_over(store_id: int, new_keys: Mapping[str, str]) -> None:
    """Each product has been stored again under a new key. Its old row takes the new one's place."""
    rows = stored_products(store_id, [*new_keys, *new_keys.values()])
    in_store = PriceEvent.crawler_id == store_id
    for old_key, new_key in new_keys.items():
        if not ((old := rows.get(old_key)) and (new := rows.get(new_key))):
            continue
        for table in (Match, Pair):
            table.delete().where(table.product_id == new["id"]).execute()
        ProductImage.delete().where(ProductImage.product_id == old["id"]).execute()
        images = ProductImage.update(product_id=old["id"])
        images.where(ProductImage.product_id == new["id"]).execute()
        ProductRow.delete().where(ProductRow.id == new["id"]).execute()
        values = {name: new[name] for name in HUB_FIELDS if new[name] is not None}
        ProductRow.update(updated_at=timestamp(), **values).where(
            ProductRow.id == old["id"]
        ).execute()
        was_there = CrawledProduct.crawler_id == store_id, CrawledProduct.key == old_key
        CrawledProduct.delete().where(*was_there).execute()
        PriceEvent.delete().where(in_store, PriceEvent.key == new_key).execute()
        PriceEvent.update(key=new_key).where(in_store, PriceEvent.key == old_key).execute()
        if any(old[name] != new[name] for name in OFFER):
            record_prices(store_id, "repriced", [new])


def remove_products(store_id: int, keys: Collection[str]) -> None:
    """Record these as gone, and delete each gone product that no person has matched by hand."""
    record_prices(store_id, "gone", stored_products(store_id, keys).values())
    set_status(store_id, keys, "gone")
    is_gone = (CrawledProduct.crawler_id == store_id) & (CrawledProduct.status == "gone")
    gone = ProductRow.select(ProductRow.id).join(CrawledProduct, on=ITS_ROW).where(is_gone)
    automatic = Match.product_id.in_(gone), Match.distance != HAND_MADE
    affected = set(Match.select(Match.benchmark_id).where(*automatic).scalars())
    Match.delete().where(*automatic).execute()
    # Or the next match would take the deletion for a person's.
    Pair.delete().where(Pair.product_id.in_(gone), Pair.score != HAND_MADE).execute()
    count_matches(affected)
    unmatched = gone.where(ProductRow.id.not_in(Match.select(Match.product_id)))
    ProductImage.delete().where(ProductImage.product_id.in_(unmatched)).execute()
    ProductRow.delete().where(ProductRow.id.in_(unmatched)).execute()
    has_row = fn.EXISTS(ProductRow.select(ProductRow.id).where(ITS_ROW))
    CrawledProduct.delete().where(is_gone, ~has_row).execute()

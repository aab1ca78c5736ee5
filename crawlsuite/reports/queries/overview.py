"""What the report shows besides the price comparison."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from peewee import JOIN, fn

from crawlsuite.articles.queries import ArticleRow
from crawlsuite.directory.queries import AttorneyRow
from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    HISTORY_KEY,
    ITS_ROW,
    OWN_FIELDS,
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductImage,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import NEAR_MISS, Pair, current_pairs

Values = dict[str, Any]


def count_stored(hub_id: int) -> dict[str, int]:
    """Attorneys and articles belong to no hub."""
    stores = Store.select(Store.id).where(Store.hub_id == hub_id)
    return {
        "stores": stores.count(),
        "products": ProductRow.select().where(ProductRow.crawler_id.in_(stores)).count(),
        "attorneys": AttorneyRow.select().count(),
        "articles": ArticleRow.select().count(),
    }


def price_points(product_ids: Iterable[int]) -> Iterator[Any]:
    """(product id, time, price, name, amount, units, currency), by product and then by age."""
    its_events = (PriceEvent.crawler_id == ProductRow.crawler_id) & (PriceEvent.key == HISTORY_KEY)
    names = "seen_at", "price", "name", "amount", "units", "currency"
    query = (
        ProductRow.select(ProductRow.id, *(getattr(PriceEvent, name) for name in names))
        .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .join_from(ProductRow, PriceEvent, on=its_events)
        .where(PriceEvent.event.in_(["new", "repriced"]))
        .order_by(ProductRow.id, PriceEvent.id)
    )
    for chunk in chunked(product_ids):
        yield from db.execute(query.where(ProductRow.id.in_(chunk)))


def product_skus(product_ids: Iterable[int]) -> dict[int, str]:
    query = ProductRow.select(ProductRow.id, ProductRow.sku)
    chunks = (db.execute(query.where(ProductRow.id.in_(chunk))) for chunk in chunked(product_ids))
    return {id_: sku for chunk in chunks for id_, sku in chunk}


def products_at(store_id: int, urls: Iterable[str]) -> dict[str, int]:
    query = ProductRow.select(ProductRow.url, ProductRow.id).where(
        ProductRow.crawler_id == store_id
    )
    return dict(db.execute(query.where(ProductRow.url.in_(list(urls)))).fetchall())


def count_near_misses(hub_id: int, benchmark_ids: Collection[int] | None = None) -> dict[int, int]:
    query = _near_misses(hub_id, benchmark_ids, Pair.benchmark_id, fn.COUNT(Pair.product_id))
    return dict(db.execute(query.group_by(Pair.benchmark_id)).fetchall())


def near_misses(
    hub_id: int, benchmark_ids: Collection[int] | None = None, limit: int | None = None
) -> list[Values]:
    """The likeliest first."""
    picture = ProductImage.select(ProductImage.url).where(ProductImage.product_id == ProductRow.id)
    columns = {
        "benchmark_id": Pair.benchmark_id,
        "product_id": Pair.product_id,
        "score": Pair.score,
        "reason": Pair.reason,
        "ours": Benchmark.name,
        "sku": Benchmark.sku,
        "our_price": Benchmark.price,
        "our_amount": Benchmark.amount,
        "our_units": Benchmark.units,
        "theirs": ProductRow.name,
        "their_sku": ProductRow.sku,
        "price": ProductRow.price,
        "currency": PRODUCT_CURRENCY,
        "amount": ProductRow.amount,
        "units": ProductRow.units,
        "size_known": OWN_FIELDS["size_known"],
        "checked_at": CrawledProduct.checked_at,
        "url": ProductRow.url,
        "picture": picture.order_by(ProductImage.id).limit(1),
        "store": Store.name,
    }
    query = (
        _near_misses(hub_id, benchmark_ids, *columns.values())
        .join_from(ProductRow, Store, on=Store.id == ProductRow.crawler_id)
        .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .order_by(Pair.score.desc(), Pair.benchmark_id, Pair.product_id)
        .limit(limit)
    )
    return [dict(zip(columns, row, strict=True)) for row in db.execute(query)]


def _near_misses(hub_id: int, benchmark_ids: Collection[int] | None, *columns: Any) -> Any:
    """Less those that a person has since matched in the hub."""
    its_match = (Match.benchmark_id == Pair.benchmark_id) & (Match.product_id == Pair.product_id)
    query = (
        current_pairs(*columns)
        .join_from(Pair, Match, JOIN.LEFT_OUTER, on=its_match)
        .where(Benchmark.hub_id == hub_id, Pair.kind == NEAR_MISS, Match.product_id.is_null())
    )
    return query if benchmark_ids is None else query.where(Benchmark.id.in_(list(benchmark_ids)))

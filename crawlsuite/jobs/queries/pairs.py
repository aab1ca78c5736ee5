"""Our products and the stores', as a person names them."""

from collections.abc import Iterable
from typing import Any, cast

from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Benchmark, ProductRow, Store


def benchmarks_with_sku(sku: str, hub_id: int | None) -> list[Benchmark]:
    query = Benchmark.select().where(Benchmark.sku == sku).order_by(Benchmark.id)
    return list(query if hub_id is None else query.where(Benchmark.hub_id == hub_id))


def benchmark_in(hub_id: int, benchmark_id: int) -> Benchmark | None:
    found: Benchmark | None = Benchmark.get_or_none(id=benchmark_id, hub_id=hub_id)
    return found


def addresses_with(hub_id: int, parts: Iterable[str]) -> dict[int, str]:
    """The addresses of the hub's products that hold any of these parts, by product."""
    stores = Store.select(Store.id).where(Store.hub_id == hub_id)
    query = ProductRow.select(ProductRow.id, ProductRow.url).where(
        ProductRow.crawler_id.in_(stores)
    )
    return {
        id_: url
        for part in parts
        for id_, url in db.execute(query.where(ProductRow.url.contains(part)))
    }


def describe_products(product_ids: Iterable[int]) -> list[dict[str, Any]]:
    columns = ProductRow.name, ProductRow.url, ProductRow.amount, ProductRow.units
    query = (
        ProductRow.select(ProductRow.id.alias("product_id"), Store.name.alias("store"), *columns)
        .join(Store, on=Store.id == ProductRow.crawler_id)
        .order_by(ProductRow.id)
    )
    chunks = (query.where(ProductRow.id.in_(ids)) for ids in chunked(sorted(set(product_ids))))
    return [row for chunk in chunks for row in cast(Any, chunk.dicts())]

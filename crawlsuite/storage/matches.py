"""Which products match which benchmarks."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

from peewee import JOIN, chunked, fn

from crawlsuite.storage.database import transaction
from crawlsuite.storage.embeddings import CRAWLED, ON_SALE, Owner
from crawlsuite.storage.models import (
    HAND_MADE,
    Benchmark,
    CrawledProduct,
    Match,
    ProductRow,
    Store,
)
from crawlsuite.timestamps import timestamp


class Found(NamedTuple):
    """A match, with the names that it was scored on."""

    benchmark_id: int
    product_id: int
    product_name: str
    score: float


class Offer(NamedTuple):
    """A matched product. The last three fields are None for one that was uploaded."""

    benchmark_id: int
    score: float
    store_id: int
    store: str
    name: str
    price: float
    amount: float | None
    units: str | None
    currency: str | None
    size_known: bool | None
    availability: str | None


def store_ids(hub_id: int) -> list[int]:
    return list(Store.select(Store.id).where(Store.hub_id == hub_id).scalars())


def replace_matches(benchmarks: Mapping[int, str], found: list[Found]) -> int:
    """Replace the automatic matches of `benchmarks` (id to name), and count the new ones.

    The hub reuses ids, so a row takes part only if it still has the name that was scored.
    """
    with transaction():
        current = _names(Benchmark, benchmarks)
        unchanged = {id_ for id_, name in current.items() if name == benchmarks[id_]}
        products = _names(ProductRow, {match.product_id for match in found})
        rows = [
            (match.benchmark_id, match.product_id, match.score)
            for match in found
            if match.benchmark_id in unchanged
            and products.get(match.product_id) == match.product_name
        ]
        for ids in chunked(unchanged, 500):
            Match.delete().where(Match.benchmark_id.in_(ids), Match.distance != HAND_MADE).execute()
        fields = [Match.benchmark_id, Match.product_id, Match.distance]
        for batch in chunked(rows, 500):
            Match.insert_many(batch, fields).on_conflict_ignore().execute()
        count = Match.select(fn.COUNT(Match.product_id)).where(Match.benchmark_id == Benchmark.id)
        for ids in chunked(unchanged, 500):
            Benchmark.update(num_products=count, updated_at=timestamp()).where(
                Benchmark.id.in_(ids)
            ).execute()
    return len(rows)


def offers(benchmark_ids: Iterable[int]) -> list[Offer]:
    """The matches of a few benchmarks, less those whose price is out of date."""
    query = (
        Match.select(
            Match.benchmark_id,
            Match.distance,
            Store.id,
            Store.name,
            ProductRow.name,
            ProductRow.price,
            ProductRow.amount,
            ProductRow.units,
            CrawledProduct.currency,
            CrawledProduct.size_known,
            CrawledProduct.availability,
        )
        .join(ProductRow, on=ProductRow.id == Match.product_id)
        .join(Store, on=Store.id == ProductRow.crawler_id)
        .join(CrawledProduct, JOIN.LEFT_OUTER, on=CRAWLED)
        .where(Match.benchmark_id.in_(list(benchmark_ids)), ON_SALE)
    )
    return [Offer(*row) for row in cast(Iterable[tuple[Any, ...]], query.tuples())]


def _names(owner: Owner, ids: Iterable[int]) -> dict[int, str]:
    return {
        row.id: row.name
        for batch in chunked(ids, 500)
        for row in owner.select(owner.id, owner.name).where(owner.id.in_(batch))
    }

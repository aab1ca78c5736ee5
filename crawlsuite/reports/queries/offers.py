"""What the stores ask for each benchmark's product."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from peewee import JOIN, Value

from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    Match,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import MATCH, OTHER_SIZE, Pair, current_pairs


class Ours(NamedTuple):
    id: int
    sku: str
    name: str
    price: float
    amount: float
    units: str


class Theirs(NamedTuple):
    """The last six fields are None for a product that crawlsuite has never crawled."""

    kind: str
    score: float
    product_id: int
    store_id: int
    store: str
    name: str
    url: str | None
    price: float
    amount: float | None
    units: str | None
    size_known: bool | None
    currency: str | None
    availability: str | None
    status: str | None
    checked_at: Any
    regular_price: float | None


def benchmarks_with_offers(
    hub_id: int, benchmark_ids: Collection[int] | None = None
) -> Iterator[tuple[Ours, list[Theirs]]]:
    wanted = None if benchmark_ids is None else set(benchmark_ids)
    query = Benchmark.select(*(getattr(Benchmark, name) for name in Ours._fields))
    rows = db.execute(query.where(Benchmark.hub_id == hub_id).order_by(Benchmark.id))
    for chunk in chunked(Ours(*row) for row in rows if wanted is None or row[0] in wanted):
        offers = _offers(hub_id, [ours.id for ours in chunk])
        yield from ((ours, list(offers[ours.id].values())) for ours in chunk)


def currencies(hub_id: int) -> list[str]:
    """Those of a hub's products, the commonest first."""
    query = ProductRow.select(PRODUCT_CURRENCY).join(CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
    query = query.join(Store, on=Store.id == ProductRow.crawler_id).where(Store.hub_id == hub_id)
    counts = Counter(currency for (currency,) in db.execute(query) if currency)
    return sorted(counts, key=lambda currency: (-counts[currency], currency))


def _offers(hub_id: int, benchmark_ids: list[int]) -> dict[int, dict[int, Theirs]]:
    other_sizes = current_pairs(Pair.benchmark_id, Pair.kind, Pair.score).where(
        Pair.kind == OTHER_SIZE, Pair.benchmark_id.in_(benchmark_ids)
    )
    matches = (
        Match.select(Match.benchmark_id, Value(MATCH), Match.distance)
        .join(ProductRow, on=ProductRow.id == Match.product_id)
        .where(Match.benchmark_id.in_(benchmark_ids))
    )
    columns = [ProductRow.id, Store.id, Store.name]
    columns += [getattr(ProductRow, name) for name in ("name", "url", "price", "amount", "units")]
    own = {name: getattr(CrawledProduct, name) for name in Theirs._fields[-6:]}
    columns += (own | {"currency": PRODUCT_CURRENCY}).values()
    offers: dict[int, dict[int, Theirs]] = defaultdict(dict)
    for pairs in (other_sizes, matches):  # Where a pair is in both, the hub's row wins.
        query = (
            pairs.select_extend(*columns)
            .join_from(ProductRow, Store, on=Store.id == ProductRow.crawler_id)
            .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
            .where(Store.hub_id == hub_id)
        )
        for benchmark_id, *row in db.execute(query):
            theirs = Theirs(*row)
            offers[benchmark_id][theirs.product_id] = theirs
    return offers

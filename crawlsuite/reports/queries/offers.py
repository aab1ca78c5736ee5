"""What the stores ask for each benchmark's product."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from peewee import JOIN, Case, Value, fn

from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.matching.queries.matched import matched_among
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db
from crawlsuite.storage.details import BENCHMARK_DETAILS, select_benchmarks
from crawlsuite.storage.models import (
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    Match,
    PriceLoad,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import MATCH, OTHER_SIZE, Pair, current_pairs

_CRAWLED_AT = fn.COALESCE(CrawledProduct.checked_at, ProductRow.updated_at)
_LOADED_AT = PriceLoad.select(PriceLoad.loaded_at).where(PriceLoad.product_id == ProductRow.id)
# When a crawl or a file last confirmed the price, for a query on products and `CrawledProduct`.
CHECKED_AT = Case(None, [(_CRAWLED_AT < _LOADED_AT, _LOADED_AT)], _CRAWLED_AT)


class Ours(NamedTuple):
    id: int
    sku: str
    name: str
    price: float
    amount: float
    units: str


class Theirs(NamedTuple):
    """What only a crawl can tell is None for a product that crawlsuite has never crawled."""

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


class Offered(NamedTuple):
    ours: Ours
    cost: float | None
    is_matched: bool
    theirs: list[Theirs]


def benchmarks_with_offers(
    hub_id: int, benchmark_ids: Collection[int] | None = None
) -> Iterator[Offered]:
    in_hub = Benchmark.hub_id == hub_id
    if benchmark_ids is None:
        benchmark_ids = list(Benchmark.select(Benchmark.id).where(in_hub).scalars())
    columns = (getattr(Benchmark, name) for name in Ours._fields)
    query = select_benchmarks(BENCHMARK_DETAILS["cost"], *columns).order_by(Benchmark.id)
    for ids in chunked(sorted(set(benchmark_ids))):
        offers, matched = _offers(hub_id, ids), matched_among(hub_id, ids)
        for cost, *row in db.execute(query.where(in_hub, Benchmark.id.in_(ids))).fetchall():
            ours = Ours(*row)
            yield Offered(ours, cost, ours.id in matched, list(offers[ours.id].values()))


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
    columns += (own | {"currency": PRODUCT_CURRENCY, "checked_at": CHECKED_AT}).values()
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

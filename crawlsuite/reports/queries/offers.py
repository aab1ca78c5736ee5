"""What the stores ask for each benchmark's product, and how their prices have changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from peewee import JOIN, Select, Value, Window, fn

from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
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
    """The last four fields are None for a product that crawlsuite has never crawled."""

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


class Listing(NamedTuple):
    """A product as it stood at one moment of its history."""

    name: str
    price: float
    currency: str | None
    amount: float | None
    units: str | None


class Change(NamedTuple):
    seen_at: Any
    store: str
    event: str
    sku: str
    url: str
    old: Listing | None
    new: Listing | None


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


def price_changes(since: str | None = None, stores: Any = None) -> Iterator[Change]:
    """The oldest first. `stores` is a condition on `Store`."""
    history = Window(partition_by=[PriceEvent.crawler_id, PriceEvent.key], order_by=[PriceEvent.id])
    now = [getattr(PriceEvent, name) for name in Listing._fields]
    before = [fn.LAG(column).over(history).alias(f"old_{column.name}") for column in now]
    about = PriceEvent.event, PriceEvent.sku, PriceEvent.url
    store_name = Store.name.alias("store")
    columns: list[Any] = [PriceEvent.id, PriceEvent.seen_at, store_name, *about, *now, *before]
    events = PriceEvent.select(*columns).join(Store, on=Store.id == PriceEvent.crawler_id)
    events = (events if stores is None else events.where(stores)).window(history).alias("events")
    # The date is applied outside the window, since an old price may be older than it.
    query: Any = Select([events], [getattr(events.c, column.name) for column in columns[1:]])
    if since:
        query = query.where(events.c.seen_at >= since)
    for seen_at, store, event, sku, url, *both in db.execute(query.order_by(events.c.id)):
        this, last = Listing(*both[: len(now)]), Listing(*both[len(now) :])
        old = {"gone": this, "repriced": last if last.price is not None else None}.get(event)
        yield Change(seen_at, store, event, sku, url, old, None if event == "gone" else this)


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
    own = {name: getattr(CrawledProduct, name) for name in Theirs._fields[-4:]}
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

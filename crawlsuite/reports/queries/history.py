"""How the stores' products have changed, and which of them are offers of ours."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from peewee import JOIN, Case, Tuple, Value, fn

from crawlsuite.reports.queries.offers import CHECKED_AT, Ours
from crawlsuite.runs.queries import RunRecord
from crawlsuite.storage.database import db, streamed
from crawlsuite.storage.locks import store_lock
from crawlsuite.storage.models import (
    HISTORY_KEY,
    ITS_ROW,
    OWN_FIELDS,
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import MATCH, OTHER_SIZE, FormerMatch, Pair, current_pairs

Place = tuple[int, str]  # A store's id, and a product's key in its history.
NEVER = "9999-12-31 00:00:00"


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
    place: Place
    old: Listing | None
    new: Listing | None


class Pairing(NamedTuple):
    """One of our products, and what is known today of a store's offer of it."""

    ours: Ours
    hub_id: int
    kind: str
    size_known: bool | None
    availability: str | None
    checked_at: Any  # None for a product that has been removed.


def price_changes(
    since: str | None = None,
    stores: Any = None,
    *,
    after_id: int = 0,
    last_id: int | None = None,
    matched: bool = False,
) -> Iterator[Change]:
    """The oldest first. `stores` is a condition on `Store`.

    Of the changes in the very second of `since`, those up to `after_id` are left out. So are any
    after `last_id`.
    """
    earlier, last = PriceEvent.alias(), PriceEvent.alias()
    previous_id = earlier.select(fn.MAX(earlier.id)).where(
        earlier.crawler_id == PriceEvent.crawler_id,
        earlier.key == PriceEvent.key,
        earlier.id < PriceEvent.id,
    )
    old_id = Case(None, [(PriceEvent.event == "repriced", previous_id)])
    about = "event", "sku", "url", "crawler_id", "key"
    query = (
        PriceEvent.select(PriceEvent.seen_at, *(getattr(PriceEvent, name) for name in about))
        .select_extend(*(getattr(t, name) for t in (PriceEvent, last) for name in Listing._fields))
        .join(last, JOIN.LEFT_OUTER, on=last.id == old_id)
        .order_by(PriceEvent.seen_at, PriceEvent.id)
    )
    # Stores are not joined, or SQLite would go store by store and read the whole history.
    names = dict(db.execute(Store.select(Store.id, Store.name).where(stores)).fetchall())
    query = query.where((PriceEvent.crawler_id + 0).in_(list(names)))
    if since:
        is_later = (PriceEvent.seen_at > since) | (PriceEvent.id > after_id)
        query = query.where(PriceEvent.seen_at >= since, is_later)
    if last_id is not None:
        query = query.where(PriceEvent.id + 0 <= last_id)
    if matched:
        former, other_sizes, matches = _paired()
        place = Tuple(PriceEvent.crawler_id + 0, PriceEvent.key)
        query = query.where(place.in_(former | other_sizes | matches))
    for row in streamed(query):
        seen_at, event, sku, url, store_id, key = row[:6]
        new: Listing | None = Listing._make(row[6:11])
        old = None if row[11] is None else Listing._make(row[11:])
        if event == "gone":
            old, new = new, None
        yield Change(seen_at, names[store_id], event, sku, url, (store_id, key), old, new)


def pairings(stores: Any) -> dict[Place, list[Pairing]]:
    """Matches and other sizes, with those that a product had when it was removed."""
    found: dict[Place, dict[int, Pairing]] = defaultdict(dict)
    today = OWN_FIELDS["size_known"], OWN_FIELDS["availability"], CHECKED_AT
    facts = (
        (FormerMatch.kind, Value(None), Value(None), Value(None)),
        (Pair.kind, *today),
        (Value(MATCH), *today),
    )
    ours = [getattr(Benchmark, name) for name in Ours._fields]
    for query, known in zip(
        _paired(), facts, strict=True
    ):  # The hub's own row comes last, and wins.
        rows = db.execute(query.select_extend(*known, Store.hub_id, *ours).where(stores))
        for store_id, key, kind, size_known, availability, checked_at, hub_id, *row in rows:
            pairing = Pairing(Ours(*row), hub_id, kind, size_known, availability, checked_at)
            found[store_id, key][pairing.ours.id] = pairing
    return {place: [each[id_] for id_ in sorted(each)] for place, each in found.items()}


def first_crawl_end(store_id: int, since: str, after_id: int = 0) -> str | None:
    """When the store's first crawl ended, if `price_changes` would give all of its history.

    A load records no end, and neither does a crawl that was killed: theirs is `NEVER`.
    """
    its = PriceEvent.select(PriceEvent.seen_at).where(PriceEvent.crawler_id == store_id)
    is_earlier = (PriceEvent.seen_at < since) | (
        (PriceEvent.seen_at == since) & (PriceEvent.id <= after_id)
    )
    if its.where(is_earlier).exists():
        return None
    store, first = Store.get_by_id(store_id), its.order_by(PriceEvent.seen_at).get()
    run = RunRecord.get_or_none(
        RunRecord.subject.in_([store_lock(store.selector, hub) for hub in (store.hub_id, None)]),
        RunRecord.started_at <= first.seen_at,
        RunRecord.finished_at >= first.seen_at,
    )
    return str(run.finished_at) if run else NEVER


def _paired() -> tuple[Any, Any, Any]:
    """Queries for the places of former matches, other sizes and matches."""
    its_benchmark = (Benchmark.id == FormerMatch.benchmark_id) & (
        Benchmark.sku == FormerMatch.benchmark_sku
    )
    former = (
        FormerMatch.select(Store.id, FormerMatch.key)
        .join_from(FormerMatch, Benchmark, on=its_benchmark)
        .join_from(FormerMatch, Store, on=Store.id == FormerMatch.crawler_id)
    )
    matches = (
        Match.select(Store.id, HISTORY_KEY)
        .join_from(Match, Benchmark, on=Benchmark.id == Match.benchmark_id)
        .join_from(Match, ProductRow, on=ProductRow.id == Match.product_id)
    )
    other_sizes = current_pairs(Store.id, HISTORY_KEY).where(Pair.kind == OTHER_SIZE)
    other_sizes, matches = (
        query.join_from(ProductRow, Store, on=Store.id == ProductRow.crawler_id).join_from(
            ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW
        )
        for query in (other_sizes, matches)
    )
    same_hub = Store.hub_id == Benchmark.hub_id
    return former.where(same_hub), other_sizes.where(same_hub), matches.where(same_hub)

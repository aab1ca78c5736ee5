"""Replaces a hub's matches with newly scored ones, under what people have decided."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from crawlsuite.matching.entries import pack_size, same_size
from crawlsuite.matching.queries.verdicts import Ids, learn_from_hub, verdicts
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, transaction
from crawlsuite.storage.models import HAND_MADE, Benchmark, Match, ProductRow, Store
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE, Pair, count_matches

NEAR_MISSES_KEPT = 3  # For each benchmark and store.


class Found(NamedTuple):
    benchmark_id: int
    product_id: int
    product_name: str  # As it was scored.
    kind: str
    score: float


def store_ids(hub_id: int) -> list[int]:
    return list(Store.select(Store.id).where(Store.hub_id == hub_id).order_by(Store.id).scalars())


def hubs_of(benchmark_ids: Iterable[int]) -> dict[int, int]:
    return {id_: row.owner_id for id_, row in _rows(Benchmark, benchmark_ids).items()}


def replace_matches(
    hub_id: int, benchmarks: Mapping[int, str], found: list[Found], top_k: int
) -> Counter[str]:
    """Replace the pairs of `benchmarks` (id to name) in one transaction, and count them by kind.

    The hub reuses ids, so a row takes part only if it still has the name that was scored.
    """
    with transaction():
        learn_from_hub(hub_id)
        ours = {
            i: row for i, row in _rows(Benchmark, benchmarks).items() if row.name == benchmarks[i]
        }
        decided = {pair: same for pair, same in verdicts(hub_id).items() if pair[0] in ours}
        theirs = _rows(ProductRow, {f.product_id for f in found} | {p for _, p in decided})
        hand_made = _hand_made(ours)
        pairs: dict[Ids, tuple[str, float]] = {}
        for pair in filter(decided.get, decided):
            sizes = ours[pair[0]].size, theirs[pair[1]].size
            is_other_size = same_size(*sizes) is False and pair not in hand_made
            pairs[pair] = OTHER_SIZE if is_other_size else MATCH, HAND_MADE
        kept: Counter[tuple[int, int, str]] = Counter()
        for benchmark_id, product_id, name, kind, score in sorted(found, key=lambda f: -f.score):
            product = theirs.get(product_id)
            is_current = benchmark_id in ours and product and product.name == name
            if product and is_current and (benchmark_id, product_id) not in decided:
                kept[place := (benchmark_id, product.owner_id, kind)] += 1
                if kept[place] <= (NEAR_MISSES_KEPT if kind == NEAR_MISS else top_k):
                    pairs[benchmark_id, product_id] = kind, score
        _write(ours, theirs, pairs)
    return Counter(kind for kind, _ in pairs.values())


class _Row(NamedTuple):
    name: str
    amount: float | None
    units: str | None
    sku: str
    owner_id: int  # A product's store, or a benchmark's hub.

    @property
    def size(self) -> Any:
        return pack_size(self.name, self.amount, self.units)


def _write(
    ours: dict[int, _Row], theirs: dict[int, _Row], pairs: dict[Ids, tuple[str, float]]
) -> None:
    for ids in chunked(ours):
        Match.delete().where(Match.benchmark_id.in_(ids), Match.distance != HAND_MADE).execute()
        Pair.delete().where(Pair.benchmark_id.in_(ids)).execute()
    matches, records = [], []
    for (benchmark_id, product_id), (kind, score) in pairs.items():
        both, product = {"benchmark_id": benchmark_id, "product_id": product_id}, theirs[product_id]
        keys = {"benchmark_sku": ours[benchmark_id].sku, "product_sku": product.sku}
        records.append(both | keys | {"crawler_id": product.owner_id, "kind": kind, "score": score})
        if kind == MATCH:
            matches.append(both | {"distance": score})
    upsert(Pair, records)
    upsert(Match, matches, key=["product_id", "benchmark_id"])
    count_matches(ours)


def _hand_made(benchmark_ids: Collection[int]) -> set[Ids]:
    query = Match.select(Match.benchmark_id, Match.product_id).where(Match.distance == HAND_MADE)
    return {pair for pair in db.execute(query) if pair[0] in benchmark_ids}


def _rows(owner: type[Benchmark | ProductRow], ids: Iterable[int]) -> dict[int, _Row]:
    group = ProductRow.crawler_id if owner is ProductRow else Benchmark.hub_id
    query = owner.select(owner.id, owner.name, owner.amount, owner.units, owner.sku, group)
    chunks = (db.execute(query.where(owner.id.in_(chunk))) for chunk in chunked(ids))
    return {id_: _Row(*row) for chunk in chunks for id_, *row in chunk}

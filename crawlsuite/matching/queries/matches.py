"""Brings a hub's matches in line with the scores, under what people have decided."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from peewee import JOIN

from crawlsuite.matching.choices import Choice, Ids, Limits, Score, choose
from crawlsuite.matching.deletions import Deletions
from crawlsuite.matching.entries import measure_of, same_size
from crawlsuite.matching.queries.embeddings import ON_SALE
from crawlsuite.matching.queries.scores import ScoreRow
from crawlsuite.matching.queries.verdicts import delete_pairs, learn_from_hub, verdicts
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, give_way, transaction
from crawlsuite.storage.models import (
    HAND_MADE,
    ITS_ROW,
    Benchmark,
    CrawledProduct,
    Match,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import MATCH, OTHER_SIZE, Pair, count_matches

_ABOUT = ("benchmark_sku", "product_sku", "crawler_id")
BENCHMARKS_AT_ONCE = 250


def store_ids(hub_id: int) -> list[int]:
    return list(Store.select(Store.id).where(Store.hub_id == hub_id).order_by(Store.id).scalars())


def hubs_of(benchmark_ids: Iterable[int]) -> dict[int, int]:
    return {id_: row.owner_id for id_, row in _rows(Benchmark, benchmark_ids).items()}


def replace_matches(
    hub_id: int, benchmark_ids: set[int], limits: Limits
) -> tuple[Counter[str], Deletions]:
    """Replace these benchmarks' pairs, each one's all at once, and count them by kind."""
    kinds, deletions, decisions = Counter[str](), Deletions(), None
    with transaction():
        for ids in chunked(sorted(benchmark_ids), BENCHMARKS_AT_ONCE):
            if not decisions or give_way():  # People may have worked in the hub meanwhile.
                deletions += learn_from_hub(hub_id)
                decisions = _Decisions(hub_id)
            kinds.update(choice.kind for choice in _replace(set(ids), decisions, limits))
    return kinds, deletions


class _Decisions:
    def __init__(self, hub_id: int) -> None:
        self.verdicts, self.about = verdicts(hub_id), dict[Ids, tuple[Any, ...]]()
        self.confirmed = _confirmed([p for p, same in self.verdicts.items() if same], self.about)
        self.taken = {product for (_, product), one in self.confirmed.items() if one.kind == MATCH}


def _replace(ids: set[int], decisions: _Decisions, limits: Limits) -> Iterable[Choice]:
    about = decisions.about
    choices = choose(_scores(ids, about), decisions.verdicts, decisions.taken, limits)
    choices |= {pair: one for pair, one in decisions.confirmed.items() if pair[0] in ids}
    _write_pairs(ids, {pair: (*one, *about[pair]) for pair, one in choices.items()})
    _write_matches(ids, {pair: one.score for pair, one in choices.items() if one.kind == MATCH})
    return choices.values()


class _Row(NamedTuple):
    name: str
    amount: float | None
    units: str | None
    sku: str
    owner_id: int  # A product's store, or a benchmark's hub.


def _scores(ids: set[int], about: dict[Ids, tuple[Any, ...]]) -> Iterator[Score]:
    """Those that still hold. `about` gets each pair's SKUs and store."""
    is_same_product = (ProductRow.id == ScoreRow.product_id) & (
        ProductRow.name == ScoreRow.product_name
    )
    query = (
        ScoreRow.select(*(getattr(ScoreRow, name) for name in Score._fields))
        .select_extend(Benchmark.sku, ProductRow.sku)
        .join_from(ScoreRow, ProductRow, on=is_same_product)
        .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .where(Benchmark.name == ScoreRow.benchmark_name, ON_SALE)
        .where(ProductRow.crawler_id == ScoreRow.crawler_id)
    )
    for *values, our_sku, their_sku in _of(query, ScoreRow, ids):
        score = Score(*values)
        about[score.benchmark_id, score.product_id] = our_sku, their_sku, score.crawler_id
        yield score


def _confirmed(pairs: list[Ids], about: dict[Ids, tuple[Any, ...]]) -> dict[Ids, Choice]:
    """One in another size stays out of the hub's table, unless a person has put it there."""
    if not pairs:
        return {}
    ours, theirs = _rows(Benchmark, {b for b, _ in pairs}), _rows(ProductRow, {p for _, p in pairs})
    query = Match.select(Match.benchmark_id, Match.product_id).where(Match.distance == HAND_MADE)
    hand_made, choices = set(db.execute(query)), {}
    for pair in pairs:
        rows = benchmark, product = ours[pair[0]], theirs[pair[1]]
        sizes = (measure_of(*row[:3]) for row in rows)
        is_other_size = pair not in hand_made and same_size(*sizes) is False
        choices[pair] = Choice(OTHER_SIZE if is_other_size else MATCH, HAND_MADE)
        about[pair] = benchmark.sku, product.sku, product.owner_id
    return choices


def _write_pairs(ids: set[int], pairs: dict[Ids, tuple[Any, ...]]) -> None:
    columns = ("benchmark_id", "product_id", *Choice._fields, *_ABOUT)
    query = Pair.select(*(getattr(Pair, name) for name in columns))
    old = {row[:2]: row[2:] for row in _of(query, Pair, ids)}
    delete_pairs(Pair, old.keys() - pairs.keys())
    changed = ((*pair, *values) for pair, values in pairs.items() if values != old.get(pair))
    upsert(Pair, (dict(zip(columns, row, strict=True)) for row in changed), key=columns[:2])


def _write_matches(ids: set[int], scores: dict[Ids, float]) -> None:
    query = Match.select(Match.benchmark_id, Match.product_id, Match.distance)
    old = {row[:2]: row[2] for row in _of(query, Match, ids)}
    delete_pairs(Match, [p for p in old.keys() - scores.keys() if old[p] != HAND_MADE])
    changed = (
        {"benchmark_id": pair[0], "product_id": pair[1], "distance": score}
        for pair, score in scores.items()
        if score != old.get(pair)
    )
    upsert(Match, changed, key=["product_id", "benchmark_id"])
    count_matches(ids)


def _of(query: Any, table: Any, ids: set[int]) -> Any:
    """The query's rows for these benchmarks."""
    query = query.join_from(table, Benchmark, on=Benchmark.id == table.benchmark_id)
    return db.execute(query.where(Benchmark.id.in_(list(ids))))


def _rows(owner: type[Benchmark | ProductRow], ids: Iterable[int]) -> dict[int, _Row]:
    group = ProductRow.crawler_id if owner is ProductRow else Benchmark.hub_id
    query = owner.select(owner.id, owner.name, owner.amount, owner.units, owner.sku, group)
    chunks = (db.execute(query.where(owner.id.in_(chunk))) for chunk in chunked(ids))
    return {id_: _Row(*row) for chunk in chunks for id_, *row in chunk}

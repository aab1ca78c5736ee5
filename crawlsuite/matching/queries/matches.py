"""Brings a hub's matches in line with the scores, under what people have decided."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from peewee import JOIN

from crawlsuite.matching.choices import Choice, Ids, Limits, Score, choose
from crawlsuite.matching.entries import pack_size, same_size
from crawlsuite.matching.queries.embeddings import ON_SALE
from crawlsuite.matching.queries.scores import ScoreRow
from crawlsuite.matching.queries.verdicts import learn_from_hub, verdicts
from crawlsuite.storage.bulk import chunked, execute_many, upsert
from crawlsuite.storage.database import db, transaction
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
_FEW = 500  # More benchmarks are sooner read by their hub than by their ids.


def store_ids(hub_id: int) -> list[int]:
    return list(Store.select(Store.id).where(Store.hub_id == hub_id).order_by(Store.id).scalars())


def hubs_of(benchmark_ids: Iterable[int]) -> dict[int, int]:
    return {id_: row.owner_id for id_, row in _rows(Benchmark, benchmark_ids).items()}


def replace_matches(hub_id: int, benchmark_ids: set[int], limits: Limits) -> Counter[str]:
    """Replace these benchmarks' pairs in one transaction, and count them by kind."""
    with transaction():
        learn_from_hub(hub_id)
        decided, about = verdicts(hub_id), dict[Ids, tuple[Any, ...]]()
        confirmed = _confirmed([pair for pair in decided if decided[pair]], about)
        taken = {product for (_, product), choice in confirmed.items() if choice.kind == MATCH}
        choices = choose(_scores(hub_id, benchmark_ids, about), decided, taken, limits)
        choices |= {pair: one for pair, one in confirmed.items() if pair[0] in benchmark_ids}
        _write_pairs(hub_id, benchmark_ids, {p: (*one, *about[p]) for p, one in choices.items()})
        matches = {pair: one.score for pair, one in choices.items() if one.kind == MATCH}
        _write_matches(hub_id, benchmark_ids, matches)
    return Counter(choice.kind for choice in choices.values())


class _Row(NamedTuple):
    name: str
    amount: float | None
    units: str | None
    sku: str
    owner_id: int  # A product's store, or a benchmark's hub.


def _scores(hub_id: int, ids: set[int], about: dict[Ids, tuple[Any, ...]]) -> Iterator[Score]:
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
    for *values, our_sku, their_sku in _of(query, ScoreRow, hub_id, ids, at=1):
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
        sizes = (pack_size(*row[:3]) for row in rows)
        is_other_size = pair not in hand_made and same_size(*sizes) is False
        choices[pair] = Choice(OTHER_SIZE if is_other_size else MATCH, HAND_MADE)
        about[pair] = benchmark.sku, product.sku, product.owner_id
    return choices


def _write_pairs(hub_id: int, ids: set[int], pairs: dict[Ids, tuple[Any, ...]]) -> None:
    columns = ("benchmark_id", "product_id", *Choice._fields, *_ABOUT)
    query = Pair.select(*(getattr(Pair, name) for name in columns))
    old = {row[:2]: row[2:] for row in _of(query, Pair, hub_id, ids)}
    _delete("crawlsuite_pairs", old.keys() - pairs.keys())
    changed = ((*pair, *values) for pair, values in pairs.items() if values != old.get(pair))
    upsert(Pair, (dict(zip(columns, row, strict=True)) for row in changed), key=columns[:2])


def _write_matches(hub_id: int, ids: set[int], scores: dict[Ids, float]) -> None:
    query = Match.select(Match.benchmark_id, Match.product_id, Match.distance)
    old = {row[:2]: row[2] for row in _of(query, Match, hub_id, ids)}
    _delete("product_benchmark", [p for p in old.keys() - scores.keys() if old[p] != HAND_MADE])
    changed = (
        {"benchmark_id": pair[0], "product_id": pair[1], "distance": score}
        for pair, score in scores.items()
        if score != old.get(pair)
    )
    upsert(Match, changed, key=["product_id", "benchmark_id"])
    count_matches(ids)


def _of(query: Any, table: Any, hub_id: int, ids: set[int], at: int = 0) -> Iterator[Any]:
    """The query's rows for these benchmarks, whose id is the column `at`."""
    query = query.join_from(table, Benchmark, on=Benchmark.id == table.benchmark_id)
    among = Benchmark.id.in_(list(ids)) if len(ids) <= _FEW else Benchmark.hub_id == hub_id
    return (row for row in db.execute(query.where(among)) if row[at] in ids)


def _delete(table: str, pairs: Collection[Ids]) -> None:
    execute_many(f"DELETE FROM {table} WHERE benchmark_id = ? AND product_id = ?", list(pairs))


def _rows(owner: type[Benchmark | ProductRow], ids: Iterable[int]) -> dict[int, _Row]:
    group = ProductRow.crawler_id if owner is ProductRow else Benchmark.hub_id
    query = owner.select(owner.id, owner.name, owner.amount, owner.units, owner.sku, group)
    chunks = (db.execute(query.where(owner.id.in_(chunk))) for chunk in chunked(ids))
    return {id_: _Row(*row) for chunk in chunks for id_, *row in chunk}

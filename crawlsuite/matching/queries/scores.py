"""The model's scores, and the rows that they were made from."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from peewee import BlobField, BooleanField, CompositeKey, FloatField, IntegerField, TextField

from crawlsuite.matching.choices import Score
from crawlsuite.matching.snapshots import Snapshot
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, in_turns, transaction
from crawlsuite.storage.models import Store, Table


class ScoreRow(Table):
    crawler_id = IntegerField()
    benchmark_id = IntegerField()
    product_id = IntegerField()
    benchmark_name = TextField()  # The hub reuses ids, so a score holds only for these names.
    product_name = TextField()
    score = FloatField()
    is_other_size = BooleanField()
    reason = TextField(null=True)

    class Meta:
        table_name = "crawlsuite_scores"
        primary_key = CompositeKey("benchmark_id", "product_id")


class BasisRow(Table):
    crawler_id = IntegerField(primary_key=True)
    recipe = TextField()
    drift = IntegerField()
    benchmarks = BlobField()
    products = BlobField()

    class Meta:
        table_name = "crawlsuite_scored"


class Basis(NamedTuple):
    """What a store's scores rest on."""

    recipe: str  # Names the scorer and its model.
    drift: int  # Rows that have changed since all were last scored.
    benchmarks: Snapshot
    products: Snapshot


def basis_of(store_id: int) -> Basis | None:
    row = BasisRow.get_or_none(BasisRow.crawler_id == store_id)
    if row is None:
        return None
    snapshots = (Snapshot.load(bytes(saved)) for saved in (row.benchmarks, row.products))
    return Basis(row.recipe, row.drift, *snapshots)


def is_scored(hub_id: int) -> bool:
    stores = Store.select(Store.id).where(Store.hub_id == hub_id)
    return bool(BasisRow.select().where(BasisRow.crawler_id.in_(stores)).exists())


def scored_pairs(store_id: int) -> list[tuple[int, int]]:
    query = ScoreRow.select(ScoreRow.benchmark_id, ScoreRow.product_id)
    return list(db.execute(query.where(ScoreRow.crawler_id == store_id)))


def claimants(product_ids: Iterable[int]) -> set[int]:
    """The benchmarks that any of the products is a candidate for."""
    query = ScoreRow.select(ScoreRow.benchmark_id)
    chunks = (query.where(ScoreRow.product_id.in_(ids)) for ids in chunked(product_ids))
    return {id_ for chunk in chunks for id_ in chunk.scalars()}


def save_scores(
    store_id: int,
    basis: Basis,
    benchmark_ids: Collection[int] | None,
    scores: Iterable[tuple[Score, str, str]],
) -> None:
    """Replace these benchmarks' scores, or all. Each comes with the names that were scored."""
    rows = defaultdict(list)
    for score, ours, theirs in scores:
        names = {"benchmark_name": ours, "product_name": theirs}
        rows[score.benchmark_id].append(score._asdict() | names)
    if benchmark_ids is None:
        benchmark_ids = {benchmark_id for benchmark_id, _ in scored_pairs(store_id)}
    snapshots = {"benchmarks": basis.benchmarks.dump(), "products": basis.products.dump()}
    with transaction():
        # Should this be cut short, the next match scores everything again.
        BasisRow.update(recipe="").where(BasisRow.crawler_id == store_id).execute()
        old = ScoreRow.delete().where(ScoreRow.crawler_id == store_id)
        for ids in in_turns(chunked(sorted({*benchmark_ids, *rows}))):
            old.where(ScoreRow.benchmark_id.in_(ids)).execute()
            new = (row for id_ in ids for row in rows[id_])
            upsert(ScoreRow, new, key=["benchmark_id", "product_id"])
        saved = basis._asdict() | snapshots | {"crawler_id": store_id}
        upsert(BasisRow, [saved], key=["crawler_id"])

"""Which benchmarks have been through a match, so that "no match" is said only of those."""

from collections.abc import Collection

from peewee import DoubleField, IntegerField, fn

from crawlsuite.matching.queries.embeddings import benchmarks_of
from crawlsuite.matching.queries.scores import BasisRow
from crawlsuite.matching.snapshots import Mark, Snapshot
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import db, transaction
from crawlsuite.storage.models import ProductRow, Store, Table


class Matched(Table):
    """A benchmark as its last match saw it. Scores cannot tell: `match 4` scores every one."""

    benchmark_id = IntegerField(primary_key=True)
    hub_id = IntegerField()
    checksum = DoubleField()
    price = DoubleField()

    class Meta:
        table_name = "crawlsuite_matched"


def record_matched(hub_id: int, snapshot: Snapshot, benchmark_ids: Collection[int]) -> None:
    old = _marks(Matched.hub_id == hub_id)
    rows = [
        {"benchmark_id": id_, "hub_id": hub_id, **snapshot[id_]._asdict()}
        for id_ in benchmark_ids
        if snapshot[id_] != old.get(id_)
    ]
    with transaction():
        upsert(Matched, rows, key=["benchmark_id"])


def forget_matched(hub_id: int) -> None:
    """A store has products that no benchmark has been held against."""
    Matched.delete().where(Matched.hub_id == hub_id).execute()


def matched_among(hub_id: int, benchmark_ids: list[int]) -> set[int]:
    """Those that have been matched, as they are now, against every store."""
    has_products = fn.EXISTS(ProductRow.select(1).where(ProductRow.crawler_id == Store.id))
    is_unscored = Store.id.not_in(BasisRow.select(BasisRow.crawler_id))
    if Store.select().where(Store.hub_id == hub_id, is_unscored, has_products).exists():
        return set()
    now = Snapshot.of(benchmarks_of(hub_id, benchmark_ids))
    return now.keys() - now.changed_since(_marks(Matched.benchmark_id.in_(benchmark_ids)))


def _marks(condition: object) -> Snapshot:
    query = Matched.select(Matched.benchmark_id, Matched.checksum, Matched.price).where(condition)
    return Snapshot((id_, Mark(*mark)) for id_, *mark in db.execute(query))

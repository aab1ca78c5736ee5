"""The benchmarks that a match works on."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db, transaction
from crawlsuite.storage.models import Benchmark


def benchmarks_by_hub(ids: Collection[int] = ()) -> dict[int, list[int]]:
    """These benchmarks' ids, or everyone's, grouped by hub."""
    query = Benchmark.select(Benchmark.id, Benchmark.hub_id).order_by(Benchmark.id)
    hub_of = dict(db.execute(query).fetchall())
    if unknown := [str(id_) for id_ in ids if id_ not in hub_of]:
        raise CrawlsuiteError(f"There is no benchmark with the id {', '.join(unknown)}.")
    hubs: dict[int, list[int]] = {}
    for id_ in dict.fromkeys(ids or hub_of):
        hubs.setdefault(hub_of[id_], []).append(id_)
    return hubs


@contextmanager
def processing(hub_id: int, ids: Iterable[int]) -> Iterator[Callable[[], None]]:
    """Gives a function that flags these benchmarks, for when there proves to be work to do.

    The caller holds the hub's matching lock. So any other flag in the hub was left by a killed
    run, and is cleared with them.
    """

    @cache
    def flag() -> None:
        with transaction():
            for batch in chunked(ids):
                Benchmark.update(processing=True).where(Benchmark.id.in_(batch)).execute()

    try:
        yield flag
    finally:
        Benchmark.update(processing=False).where(
            Benchmark.hub_id == hub_id, Benchmark.processing
        ).execute()

"""The benchmarks that a match works on."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import transaction
from crawlsuite.storage.models import Benchmark


def benchmarks_by_hub(ids: Collection[int] = ()) -> dict[int, list[int]]:
    """These benchmarks' ids, or everyone's, grouped by hub."""
    query = Benchmark.select(Benchmark.id, Benchmark.hub_id).order_by(Benchmark.id)
    hub_of = {row.id: row.hub_id for row in query}
    if unknown := [str(id_) for id_ in ids if id_ not in hub_of]:
        raise CrawlsuiteError(f"There is no benchmark with the id {', '.join(unknown)}.")
    hubs: dict[int, list[int]] = {}
    for id_ in dict.fromkeys(ids or hub_of):
        hubs.setdefault(hub_of[id_], []).append(id_)
    return hubs


@contextmanager
def processing(hub_id: int, ids: Iterable[int]) -> Iterator[None]:
    """Flag these benchmarks, under the hub's matching lock.

    Any other flag in the hub was left by a killed run, and is cleared with them.
    """
    try:
        with transaction():
            for batch in chunked(ids):
                Benchmark.update(processing=True).where(Benchmark.id.in_(batch)).execute()
        yield
    finally:
        Benchmark.update(processing=False).where(
            Benchmark.hub_id == hub_id, Benchmark.processing
        ).execute()

"""The hub's `processing` flags. Each is true only while somebody holds the lock behind it."""

from contextlib import suppress

from crawlsuite.storage.database import Busy, lock
from crawlsuite.storage.locks import matching_lock, store_lock
from crawlsuite.storage.models import Benchmark, Store


def is_locked(name: str) -> bool:
    with suppress(Busy), lock(name):
        return False
    return True


def is_being_crawled(hub_id: int) -> bool:
    flagged = Store.select(Store.selector).where(Store.hub_id == hub_id, Store.processing)
    return any(is_locked(store_lock(selector, hub_id)) for selector in list(flagged.scalars()))


def clear_stuck_flags() -> None:
    """Clear those that a killed process has left."""
    for store in list(Store.select().where(Store.processing)):
        with suppress(Busy), lock(store_lock(store.selector, store.hub_id)):
            Store.update(processing=False).where(Store.id == store.id).execute()
    hubs = Benchmark.select(Benchmark.hub_id).where(Benchmark.processing).distinct()
    for hub_id in list(hubs.scalars()):
        with suppress(Busy), lock(matching_lock(hub_id)):
            Benchmark.update(processing=False).where(Benchmark.hub_id == hub_id).execute()

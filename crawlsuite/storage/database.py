"""The process's one database, SQLite or PostgreSQL: opening it, transactions and locks."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from math import inf
from pathlib import Path
from typing import cast

from peewee import Database, DatabaseProxy, PeeweeException

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import redact
from crawlsuite.storage.engines import Engine, SqliteSnapshot, engine_for
from crawlsuite.storage.migrations import migrate

_proxy = DatabaseProxy()
db = cast(Database, _proxy)


class Busy(CrawlsuiteError):
    """Another process holds the lock."""


def open_database(url: str, *, create: bool = True, only_reads: bool = False) -> None:
    """Create or migrate the database. From then on, each thread connects when it needs to.

    A caller that `only_reads` can also open one that is read-only.
    """
    engine = engine_for(url, create=create, only_reads=only_reads)
    _proxy.initialize(engine)
    try:
        # Switching a new SQLite file to WAL ignores the busy timeout, so newcomers take turns.
        is_shared = not isinstance(engine, SqliteSnapshot)
        with lock("migrations", wait=True) if is_shared else nullcontext():
            migrate(engine)
    except (PeeweeException, OSError) as error:
        cause = " ".join(str(error).split())
        raise CrawlsuiteError(redact(f"Cannot open the database {engine.url}: {cause}")) from None


def database_url() -> str:
    """For another process: it means the same from any folder."""
    return _engine().url


def side_folder() -> Path:
    """Where the files that belong with the database go: locks, logs and saved pages."""
    return _engine().side_folder


def transaction() -> AbstractContextManager[object]:
    """Writers take turns, so what a transaction has read stays true until it ends."""
    return _engine().writing()


@contextmanager
def lock(name: str, *, wait: bool = False, patience: float = 0) -> Iterator[None]:
    """Hold `name` against other processes. It dies with this one, so it cannot stick."""
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])
    deadline = time.monotonic() + (inf if wait else patience)
    with ExitStack() as held:
        while not _engine().try_lock(key, held):
            if time.monotonic() >= deadline:
                raise Busy(f"Another run is working on {name}. Try again when it has finished.")
            time.sleep(0.05)
        yield


def _engine() -> Engine:
    return cast(Engine, _proxy.obj)

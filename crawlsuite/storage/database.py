"""The process's one database, SQLite or PostgreSQL: opening it, transactions and locks."""

import hashlib
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from math import inf
from pathlib import Path
from typing import Any, TypeVar, cast

from peewee import Database, DatabaseProxy, PeeweeException

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import redact
from crawlsuite.storage.engines import Engine, SqliteSnapshot, engine_for
from crawlsuite.storage.migrations import migrate

T = TypeVar("T")

TURN_SECONDS = 0.5
PAUSE_SECONDS = 0.12  # A writer that waits for SQLite tries again every 0.1 s.

_proxy = DatabaseProxy()
db = cast(Database, _proxy)


class _Turn(threading.local):
    depth = 0  # Of this thread's transactions.
    began = 0.0  # When it took the write lock.


_turn = _Turn()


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


@contextmanager
def transaction() -> Iterator[None]:
    """Writers take turns, so what a transaction has read stays true until it ends or gives way."""
    with _engine().writing():
        if not _turn.depth:
            _turn.began = time.monotonic()
        _turn.depth += 1
        try:
            yield
        finally:
            _turn.depth -= 1


@contextmanager
def one_moment() -> Iterator[None]:
    """In it, all queries see the tables as the first one did, whatever others write."""
    with _engine().reading():
        yield


@contextmanager
def unlocked() -> Iterator[None]:
    """Commit, and let others write while this reads or thinks. Then the transaction goes on.

    Within a nested transaction it does nothing, since the outer one must stay whole.
    """
    if _turn.depth != 1:
        yield
        return
    db.commit()
    try:
        yield
        _engine().resume_writing()
    except BaseException:
        with suppress(PeeweeException):
            db.begin()  # For the transaction to roll back.
        raise
    _turn.began = time.monotonic()


def give_way() -> bool:
    """Let others write, if this transaction has had its turn. True if they could.

    Call it only where the tables make sense as they are, for a crash may leave them so.
    """
    if _turn.depth != 1 or time.monotonic() - _turn.began < TURN_SECONDS:
        return False
    with unlocked():
        time.sleep(PAUSE_SECONDS)
    return True


def in_turns(steps: Iterable[T]) -> Iterator[T]:
    """For a long write whose steps each stand alone. It gives way between them."""
    for step in steps:
        yield step
        give_way()


def streamed(query: Any) -> Iterator[Any]:
    """A query's rows as plain tuples, of which only a few are in memory at once."""
    return _engine().stream(query)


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

"""The process's one database: opening it, transactions and locks."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from peewee import DatabaseError, SqliteDatabase

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.migrations import migrate

BUSY_SECONDS = 30

db = SqliteDatabase(None)


class Busy(CrawlsuiteError):
    """Another process holds the lock."""


def open_database(url: str, *, create: bool = True) -> None:
    """Create or migrate the database. From then on, each thread connects when it needs to."""
    if "://" in url.removeprefix("sqlite://"):
        raise CrawlsuiteError("APP_DATABASE_URL must be the path of a SQLite file.")
    path = Path(url.removeprefix("sqlite://")).expanduser().resolve()
    if not create and not path.exists():
        raise CrawlsuiteError(
            f"There is no database at {path}. Crawl first, or set APP_DATABASE_URL."
        )
    if path.is_dir() or not path.parent.is_dir():
        raise CrawlsuiteError(
            f"Cannot open the database {path}: name a file in an existing folder."
        )
    pragmas = {"journal_mode": "wal", "synchronous": "normal", "foreign_keys": "on"}
    db.init(str(path), pragmas=pragmas, timeout=BUSY_SECONDS)
    try:
        # Switching a new file to WAL ignores the busy timeout, so newcomers take turns.
        with lock("migrations", wait=True):
            migrate(db)
    except (DatabaseError, OSError) as error:
        raise CrawlsuiteError(f"Cannot open the database {path}: {error}") from error


def side_folder() -> Path:
    """Where the files that belong with the database go: locks and saved pages."""
    return Path(f"{db.database}-files")


@contextmanager
def transaction() -> Iterator[None]:
    """Take the write lock at once: a reader that upgrades later fails instead of waiting."""
    with db.atomic("IMMEDIATE"):
        yield


@contextmanager
def lock(name: str, *, wait: bool = False) -> Iterator[None]:
    """Hold `name` against other processes. It dies with this one, so it cannot stick."""
    path = side_folder() / "locks" / hashlib.sha256(name.encode()).hexdigest()[:16]
    held = FileLock(path, timeout=-1 if wait else 0, thread_local=False)
    try:
        held.acquire()
    except Timeout:
        raise Busy(f"Another run is working on {name}. Try again when it has finished.") from None
    try:
        yield
    finally:
        held.release()

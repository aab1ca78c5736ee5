"""A private copy of a SQLite database that may be read but not written.

Reading in place will not do. WAL mode needs files beside the database, an older schema needs
migrating, and SQLite's `immutable` gives wrong rows if somebody else does write.
"""

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from crawlsuite.errors import CrawlsuiteError

_PARTS = "", "-wal", "-journal"  # Together, they hold every commit.
_ATTEMPTS = 5


def is_read_only(path: Path) -> bool:
    beside = (Path(f"{path}{end}") for end in (*_PARTS, "-shm", "-files", "-files/locks"))
    places = [path.parent, *filter(os.path.exists, beside)]
    return path.exists() and not all(os.access(place, os.W_OK) for place in places)


def take_snapshot(path: Path, folder: Path) -> Path:
    for attempt in range(_ATTEMPTS):
        copy = folder / f"{attempt}.db"
        if _back_up(path, copy) or _copy_files(path, copy):
            return copy
        time.sleep(0.1)
    raise CrawlsuiteError(f"{path} kept changing while it was being read. Try again.")


def _back_up(path: Path, copy: Path) -> bool:
    """While another process has it open, SQLite can read it without making a file."""
    if Path(f"{path}-shm").exists():
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
            return True
    return False


def _copy_files(path: Path, copy: Path) -> bool:
    """Whether they stayed as they were meanwhile."""
    before = _state(path)
    with suppress(FileNotFoundError):
        for end in before:
            shutil.copyfile(f"{path}{end}", f"{copy}{end}")
        if _state(path) == before:
            return True
    for end in before:
        Path(f"{copy}{end}").unlink(missing_ok=True)
    return False


def _state(path: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for end in _PARTS:
        with suppress(FileNotFoundError):
            status = Path(f"{path}{end}").stat()
            state[end] = status.st_size, status.st_mtime_ns
    return state

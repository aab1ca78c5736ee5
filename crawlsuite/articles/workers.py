"""Reads pages in worker processes: extractors hold the GIL, and some pages hold them for long."""

import asyncio
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from functools import cache
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any

from pebble import ProcessExpired, ProcessPool

MAX_WORKERS = 4  # They all start at once, even for one article.


class ReadingFailed(Exception):
    pass


class Readers:
    def __init__(self) -> None:
        self._pool = _start_pool()  # Now, so that the workers' imports overlap with the crawl's.

    async def call(self, seconds: float, function: str, *args: Any) -> Any:
        """Call a function of `reading.page`, and stop it after `seconds`."""
        if not self._pool.active:  # Pebble gives a pool up when an idle worker is killed.
            self._pool.join()
            self._pool = _start_pool()
        try:
            return await asyncio.wrap_future(self._pool.submit(_read, seconds, function, *args))
        except TimeoutError:
            raise ReadingFailed(f"the page took over {seconds:g} s to read") from None
        except (ProcessExpired, BrokenExecutor):
            raise ReadingFailed("the page crashed its reader") from None


readers = cache(Readers)


class _Worker(SpawnProcess):
    def start(self) -> None:
        """Hide the main script, which a worker would run again. It may start a crawl."""
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


class _Context(SpawnContext):
    """A forked worker would inherit the run's lock. A spawned one gets `sys.path`, eggs and all."""

    Process = _Worker


def _start_pool() -> ProcessPool:
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    pool = ProcessPool(workers, initializer=_prepare, context=_Context())
    pool.schedule(_read, ("read_page", b"<p>Ready.</p>", "text/html", ""))
    return pool


def _prepare() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Unhandled, it ends even C code.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    import crawlsuite.articles.reading.page  # noqa: F401 - Not on a page's own time.


def _read(function: str, *args: Any) -> Any:
    from crawlsuite.articles.reading import page

    try:
        return getattr(page, function)(*args)
    except Exception as error:
        raise ReadingFailed(f"the page could not be read: {type(error).__name__}") from None

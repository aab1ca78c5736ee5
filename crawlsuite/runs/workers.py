"""Reads pages in worker processes: readers hold the GIL, and some pages hold them for long."""

import asyncio
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from importlib import import_module
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any

from pebble import ProcessExpired, ProcessPool

MAX_WORKERS = 4  # They all start at once, even for one article.


class ReadingFailed(Exception):
    pass


class Workers:
    """They call the functions of one module. `warm_up` is a first call, whose result is dropped."""

    def __init__(self, module: str, count: int, warm_up: tuple[Any, ...] = ()) -> None:
        self._module, self.count, self._warm_up = module, count, warm_up
        self.in_hand = 0  # Calls that have not returned.
        self._pool = self._start_pool()  # Now, so that their imports overlap with the crawl's.

    async def call(self, seconds: float | None, function: str, *args: Any) -> Any:
        """Stops the function after `seconds`."""
        if not self._pool.active:  # Pebble gives a pool up when an idle worker is killed.
            self._pool.join()
            self._pool = self._start_pool()
        self.in_hand += 1
        try:
            future = self._pool.submit(_read, seconds, self._module, function, *args)
            return await asyncio.wrap_future(future)
        except TimeoutError:
            raise ReadingFailed(f"the page took over {seconds:g} s to read") from None
        except (ProcessExpired, BrokenExecutor):
            raise ReadingFailed("the page crashed its reader") from None
        finally:
            self.in_hand -= 1

    def _start_pool(self) -> ProcessPool:
        pool = ProcessPool(
            self.count, initializer=_prepare, initargs=[self._module], context=_Context()
        )
        if self._warm_up:
            pool.schedule(_read, (self._module, *self._warm_up))
        return pool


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


def _prepare(module: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Unhandled, it ends even C code.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    import_module(module)  # Not on a page's own time.


def _read(module: str, function: str, *args: Any) -> Any:
    try:
        return getattr(sys.modules[module], function)(*args)
    except Exception as error:
        raise ReadingFailed(f"the page could not be read: {type(error).__name__}") from None

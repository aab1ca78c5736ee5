"""Reads pages in worker processes: readers hold the GIL, and some pages hold them for long."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from threading import Lock
from types import ModuleType
from typing import Any

from pebble import ProcessExpired, ProcessPool

MAX_WORKERS = 4  # They all start at once, even for one article.
_GRACE = 30  # Seconds. A worker must also start.
_SPAWNING = Lock()  # Each pool replaces its workers on a thread of its own.


class ReadingFailed(Exception):
    pass


def cores() -> int:
    """Those that this process may use."""
    is_told = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if is_told else os.cpu_count() or 1


class Workers:
    """They call the functions of one module. `warm_up` is a first call, whose result is dropped."""

    def __init__(self, module: str, count: int, warm_up: tuple[Any, ...] = ()) -> None:
        self._module, self.count, self._warm_up = module, count, warm_up
        self.in_hand = 0  # Calls that have not returned.
        self._quiet_since = 0.0
        self._pool = self._start_pool()  # Now, so that their imports overlap with the crawl's.

    async def call(self, seconds: float, function: str, *args: Any) -> Any:
        """Stops the function after `seconds`."""
        try:
            if not self._pool.active:  # Pebble gives a pool up when an idle worker is killed.
                self._pool.join()
                self._pool = self._start_pool()
            pool = self._pool
            future = asyncio.wrap_future(pool.submit(_read, seconds, self._module, function, *args))
        except (OSError, RuntimeError) as error:
            raise ReadingFailed(f"no reader could be started: {error.__cause__ or error}") from None
        if not self.in_hand:
            self._quiet_since = time.monotonic()
        self.in_hand += 1
        try:
            # Pebble forgets the queued calls of a pool that it gives up, and a worker that is
            # killed with its channel locked stops all the others.
            while (await asyncio.wait([future], timeout=1))[1]:
                if time.monotonic() - self._quiet_since > seconds + _GRACE:
                    pool.stop()  # type: ignore[no-untyped-call]
                if not pool.active:
                    raise BrokenExecutor
            return future.result()
        except TimeoutError:
            raise ReadingFailed(f"the page took over {seconds:g} s to read") from None
        except (ProcessExpired, BrokenExecutor):
            raise ReadingFailed("the page crashed its reader") from None
        finally:
            future.cancel()
            self.in_hand -= 1
            self._quiet_since = time.monotonic()

    def _start_pool(self) -> ProcessPool:
        with suppress(OSError), _spawning():  # If it cannot start, the first call says so.
            resource_tracker.ensure_running()  # A process too, which the pool's locks would start.
        pool = ProcessPool(
            self.count, initializer=_prepare, initargs=[self._module], context=_Context()
        )
        if self._warm_up:
            pool.schedule(_read, (self._module, *self._warm_up))
        return pool


class _Worker(SpawnProcess):
    def start(self) -> None:
        with _spawning():
            super().start()


@contextmanager
def _spawning() -> Iterator[None]:
    """Keeps three things from a Python that starts meanwhile.

    It would run the main script again, which may start a crawl. It would take a file in the working
    folder for a standard module. And Ctrl-C would print its traceback, until it has a handler.
    """
    with _SPAWNING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        was_safe = os.environ.get("PYTHONSAFEPATH", "")
        os.environ["PYTHONSAFEPATH"] = "1"
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = main, was_safe
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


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

"""Reads pages in worker processes, since extractors hold the GIL and some pages hold them for long.

A worker runs `serve`, which answers pickled calls on its standard streams.
"""

import asyncio
import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

MAX_WORKERS = 8
ONE_CORE = {"OPENBLAS_NUM_THREADS": "1"}


class ReadingFailed(Exception):
    pass


class Readers:
    """One thread tends each worker. A further one starts only when the others are busy."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS), "reader")
        self._own = threading.local()
        self._workers: list[subprocess.Popen[bytes]] = []
        atexit.register(self._end_workers)
        # The first worker's imports overlap with the crawl's own start.
        self._threads.submit(self._call, 60, "read_page", (b"<p>Ready.</p>", "text/html", ""))

    async def call(self, seconds: float, function: str, *args: Any) -> Any:
        """Call a function of `reading.page`, and stop it after `seconds`."""
        return await asyncio.wrap_future(self._threads.submit(self._call, seconds, function, args))

    def _call(self, seconds: float, function: str, args: tuple[Any, ...]) -> Any:
        worker = self._worker()
        assert worker.stdin
        assert worker.stdout
        try:
            pickle.dump((seconds, function, args), worker.stdin)
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(OSError), worker:
                worker.kill()
            overran = worker.returncode == -signal.SIGALRM
            reason = f"took over {seconds:g} s to read" if overran else "crashed its reader"
            answer = ReadingFailed(f"the page {reason}")
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _worker(self) -> "subprocess.Popen[bytes]":
        worker: subprocess.Popen[bytes] | None = getattr(self._own, "worker", None)
        if worker is None or worker.poll() is not None:
            worker = self._own.worker = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Under scrapyd, the project may be an egg that only this process can find.
                env=os.environ | ONE_CORE | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is for the crawl. A worker ends with its input.
            )
            self._workers.append(worker)
        return worker

    def _end_workers(self) -> None:
        for worker in self._workers:
            worker.kill()
            worker.wait()


readers = cache(Readers)


def serve() -> None:
    from crawlsuite.articles.reading import page

    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        seconds, function, args = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_REAL, seconds)  # Unhandled, it ends even C code.
        try:
            answer = getattr(page, function)(*args)
        except Exception as error:
            answer = ReadingFailed(f"the page could not be read: {type(error).__name__}")
        signal.setitimer(signal.ITIMER_REAL, 0)
        pickle.dump(answer, answers)
        answers.flush()

"""Ctrl-C and SIGTERM as one exception, so that both roll back, clear flags and remove drafts."""

import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from traceback import walk_stack
from types import FrameType

_SIGNALS = signal.SIGINT, signal.SIGTERM
_REPEAT_SECONDS = 0.01
_IMPORT_SECONDS = 5  # An import that is cut short leaves a broken module, so it may finish.


class Interrupt(KeyboardInterrupt):
    """Once a plain one has passed through `exec`, as in a namedtuple, Python exits by SIGINT."""


class _Stopper:
    """Repeats a signal until the work has ended, since finalisers and C code drop exceptions."""

    def __init__(self) -> None:
        self.was_signalled = self._has_ended = False
        self._imports_until = 0.0
        self._repeater: threading.Thread | None = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if not self.was_signalled:
            self.was_signalled, self._imports_until = True, monotonic() + _IMPORT_SECONDS
            sys.unraisablehook = lambda _: None  # Python would print each dropped exception.
            self._repeater = threading.Thread(target=self._repeat, args=[number], daemon=True)
            self._repeater.start()
        is_importing = monotonic() < self._imports_until and _is_importing(frame)
        if not (self._has_ended or is_importing or _is_cleaning_up()):
            raise Interrupt

    def end(self) -> None:
        self._has_ended = True
        if self._repeater:
            self._repeater.join()

    def _repeat(self, number: signal.Signals) -> None:
        is_ours = True
        while is_ours and not self._has_ended:
            sleep(_REPEAT_SECONDS)
            is_ours = signal.getsignal(number) is self  # Scrapy's handler must hear it only once.
            interrupt_main(number)


@contextmanager
def interruptible() -> Iterator[None]:
    """Either signal ends the block with KeyboardInterrupt. Only the main thread gets signals."""
    stopper = _Stopper()
    with keeping_handlers() as handled:
        for number in handled:
            signal.signal(number, stopper)
        try:
            yield
        except Exception:
            if not stopper.was_signalled:
                raise
        finally:
            stopper.end()
        if stopper.was_signalled:  # A library swallowed it, or put its own error in its place.
            raise Interrupt


@contextmanager
def keeping_handlers() -> Iterator[list[signal.Signals]]:
    """Yields the signals that are not ignored, and puts their handlers back afterwards.

    Scrapy leaves its own in place once a crawl is over, when they no longer stop anything.
    """
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in _SIGNALS if is_main}
    try:
        yield [number for number, handler in handlers.items() if handler != signal.SIG_IGN]
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _is_cleaning_up() -> bool:
    error = sys.exception()
    while error and not isinstance(error, Interrupt):
        error = error.__context__
    return error is not None


def _is_importing(frame: FrameType | None) -> bool:
    return any("importlib._bootstrap" in each.f_code.co_filename for each, _ in walk_stack(frame))

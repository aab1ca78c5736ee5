"""Ctrl-C and SIGTERM as one exception, so that both roll back, clear flags and remove drafts."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_SIGNALS = signal.SIGINT, signal.SIGTERM
_ECHO_SECONDS = 1  # `timeout` signals a process and then its group. The clean-up must outlast that.


@contextmanager
def interruptible() -> Iterator[None]:
    """Either signal ends the block with KeyboardInterrupt. Only the main thread gets signals."""
    stops: list[float] = []

    def stop(*_: object) -> None:
        if not stops or monotonic() > stops[-1] + _ECHO_SECONDS:
            stops.append(monotonic())
            raise KeyboardInterrupt

    with keeping_handlers() as handled:
        for number in handled:
            signal.signal(number, stop)
        try:
            yield
        except Exception:
            if stops:  # A library has put its own error in its place, as an import may.
                raise KeyboardInterrupt from None
            raise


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

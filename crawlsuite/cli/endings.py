"""How a command ends when it is stopped, or fails for a cause that the user can mend."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.interruption import interruptible


@contextmanager
def one_line_on_stop() -> Iterator[None]:
    try:
        with interruptible():
            yield
    except KeyboardInterrupt:
        _end("Interrupted.")


@contextmanager
def one_line_on_failure() -> Iterator[None]:
    from peewee import PeeweeException  # Late, so that Ctrl-C is already handled.

    logging.raiseExceptions = False  # A log that cannot be written is reported once, at the end.
    try:
        with one_line_on_stop():
            yield
            _flush()
    except (CrawlsuiteError, PeeweeException, OSError) as error:
        _end(f"error: {_cause(error)}")


def _flush() -> None:
    sys.stdout.flush()
    for handler in logging.root.handlers:
        if isinstance(handler, logging.FileHandler):
            try:
                handler.flush()
            except OSError as error:
                raise OSError(error.errno, error.strerror, handler.baseFilename) from None


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _end(line: str) -> NoReturn:
    from crawlsuite.redact import redact

    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain at length.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.unraisablehook = lambda _: None  # A half-written file fails again as it is collected.
    print(redact(line), file=sys.stderr)
    raise SystemExit(1)

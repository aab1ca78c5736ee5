"""Sends a message to one Apprise address."""

import hashlib
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import redact
from crawlsuite.reports.alerts.wording import fit, one_line

TITLE = "crawlsuite: what changed for your products"
# Chat services act on @everyone, <!channel> and [text](link) even in a plain message.
_ACTIVE = re.compile(r"(?<=@)(?=[\w&!])|(?<=<)(?=[!#@])|(?<=\])(?=\()")
_ZERO_WIDTH_SPACE = "\u200b"


def send(address: str, entries: list[str]) -> None:
    """With no entries, it only checks the address."""
    import apprise  # Slow to import, and every command would pay for it.

    with _complaints() as complaints:
        service = apprise.Apprise.instantiate(address)
        if service is None:
            raise CrawlsuiteError("it is not an address that Apprise can use.")
        if not entries:
            return
        inert = [_ACTIVE.sub(_ZERO_WIDTH_SPACE, entry) for entry in entries]
        body = fit(inert, service.body_maxlen - len(f"{TITLE}\r\n"))
        if not apprise.Apprise(service).notify(body, TITLE, body_format=apprise.NotifyFormat.TEXT):
            cause = redact(complaints[0].getMessage()) if complaints else "the delivery failed"
            raise CrawlsuiteError(f"{one_line(cause).rstrip('.')}.")


def fingerprint(address: str) -> str:
    """Slow to compute, so that a password cannot be guessed back from it."""
    return hashlib.pbkdf2_hmac("sha256", address.encode(), b"crawlsuite", 100_000).hex()[:16]


@contextmanager
def _complaints() -> Iterator[list[logging.LogRecord]]:
    """Collects Apprise's warnings, and keeps all its records, which quote tokens, from the log."""
    logger, handler = logging.getLogger("apprise"), BufferingHandler(capacity=1000)
    handler.setLevel(logging.WARNING)
    logger.propagate = False
    logger.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)

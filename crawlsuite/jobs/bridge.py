"""Reads ZeroMQ messages and records each as a job. It does nothing else, so nothing holds it up."""

import logging
import signal
import threading
from collections.abc import Mapping
from functools import cache
from time import monotonic

import zmq
from peewee import PeeweeException
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.messages import BadMessage, MessageReader
from crawlsuite.jobs.queries.jobs import Order, add_jobs
from crawlsuite.jobs.sockets import listening
from crawlsuite.jobs.supervisor import Supervisor
from crawlsuite.shops.queries.stores import stored_address
from crawlsuite.storage.database import db, lock

logger = logging.getLogger("bridge")

DRAIN_SECONDS = 20  # For reading the backlog, once told to stop.
QUIET_MILLISECONDS = 1000  # On a busy machine, a shorter lull may not be the backlog's end.
BATCH_MESSAGES = 1000
BATCH_BYTES = 4 * 1024 * 1024


class Bridge:
    def __init__(self, settings: BaseSettings, overrides: Mapping[str, str]) -> None:
        self._settings = settings
        self._overrides = overrides
        self._address_of = cache(stored_address)
        self._reader = MessageReader(settings, self._address_of)
        self._stop = threading.Event()

    def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._stop.set())
        with (
            listening(self._settings) as socket,
            lock("this database's jobs, as a bridge", patience=1),
            Supervisor(self._settings, self._overrides) as supervisor,
        ):
            logger.info("Listening on %s.", socket.last_endpoint.decode())  # type: ignore[union-attr]
            while not self._stop.is_set():
                if not supervisor.is_alive():
                    raise CrawlsuiteError("Jobs are no longer being started, for the reason above.")
                if socket.poll(100):
                    self._record(_receive(socket))
                    supervisor.wake.set()
            deadline = monotonic() + DRAIN_SECONDS
            while socket.poll(QUIET_MILLISECONDS) and monotonic() < deadline:
                self._record(_receive(socket))
            logger.info("Stopping. Unfinished jobs resume when the bridge starts again.")

    def _record(self, messages: list[list[bytes]]) -> None:
        """What has been read exists nowhere else, so wait for as long as the database needs."""
        while messages:
            try:
                self._address_of.cache_clear()
                orders = list(filter(None, map(self._read, messages)))
                add_jobs(orders)
                if orders:
                    more = f" and {len(orders) - 1} more" * (len(orders) > 1)
                    logger.info("Received: %s%s.", orders[0].lock_name, more)
                return
            except PeeweeException as error:
                logger.error("Cannot record %d messages yet: %s", len(messages), error)
                db.close()
                if self._stop.wait(1):
                    for frames in messages:
                        logger.error("Not recorded, so send it again: %r", frames[0][:1000])
                    raise CrawlsuiteError(f"{len(messages)} messages were not recorded.") from None

    def _read(self, frames: list[bytes]) -> Order | None:
        try:
            if len(frames) != 1:
                raise BadMessage(f"it has {len(frames)} frames, not one")
            return self._reader.read(frames[0])
        except BadMessage as error:
            logger.error("Skipped a message, because %s. It began: %r", error, frames[0][:100])
            return None


def _receive(socket: "zmq.Socket[bytes]") -> list[list[bytes]]:
    messages: list[list[bytes]] = []
    size = 0
    while len(messages) < BATCH_MESSAGES and size < BATCH_BYTES and socket.poll(0):
        messages.append(socket.recv_multipart())
        size += sum(map(len, messages[-1]))
    return messages

"""Follows the crawl that a button has started. It runs in a `Child`, as `server.crawling`."""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.children import Child
from crawlsuite.storage.database import database_url


class Tasks:
    """One at a time, since a refresh already crawls all its stores at once."""

    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._overrides = {**overrides, "APP_DATABASE_URL": database_url()}
        self._child: Child | None = None
        self.latest: dict[str, Any] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self.latest and self.latest["is_running"])

    def start(self, title: str, job: str, **arguments: object) -> None:
        if self.latest and self.is_running:
            raise CrawlsuiteError(f"{self.latest['title']} is under way. Try again afterwards.")
        options = {"job": job, "arguments": arguments, "overrides": self._overrides}
        self._child = Child("crawlsuite.server.crawling", options)
        self.latest = {"title": title, "is_running": True}
        threading.Thread(target=self._follow, args=[self._child, self.latest], daemon=True).start()

    def stop(self) -> None:
        if self._child and self.is_running:
            self._child.stop()

    def _follow(self, child: Child, task: dict[str, Any]) -> None:
        with suppress(ValueError):  # Its output has ended, or has been closed.
            while "outcome" not in task:
                task = self.latest = task | json.loads(child.read_line())
        child.stop()
        cut_short = {"outcome": "It stopped before it had finished.", "has_failed": True}
        self.latest = cut_short | task | {"is_running": False}

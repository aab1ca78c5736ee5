"""Keeps scrapyd, the matching process and the dispatcher going, beside the bridge's intake."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from peewee import PeeweeException
from scrapy.settings import BaseSettings

from crawlsuite import settings as project_settings
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import without_password
from crawlsuite.jobs import worker
from crawlsuite.jobs.children import Child
from crawlsuite.jobs.dispatcher import Dispatcher
from crawlsuite.jobs.nodes import Node, OwnNode
from crawlsuite.jobs.queries import jobs
from crawlsuite.jobs.refresher import Refresher
from crawlsuite.runs import arguments
from crawlsuite.storage.database import database_url, db, side_folder

logger = logging.getLogger("bridge")

TICK_SECONDS = 0.25
RESTART_SECONDS = 1


class Supervisor(threading.Thread):
    def __init__(self, settings: BaseSettings, overrides: Mapping[str, str]) -> None:
        """`overrides` are the bridge's `-s` settings, which its own processes inherit."""
        super().__init__(name="supervisor")
        self.wake = threading.Event()
        self._is_stopping = False
        self._overrides = {**overrides, "APP_DATABASE_URL": database_url()}
        self._env = {k: v for k, v in self._overrides.items() if k in project_settings.options}
        self._env["SCRAPY_SETTINGS_MODULE"] = project_settings.__name__
        self._refresher = Refresher(self._overrides, self._env)
        self._worker: Child | None = None
        self._own: OwnNode | None = None
        self._restart_at = 0.0
        urls = filter(None, map(str.strip, settings.getlist("APP_SCRAPYD_URLS")))
        nodes = [Node(url) for url in urls]
        self._needs_own = not nodes
        # scrapyd logs a job's settings, so secrets reach our own through its environment.
        passed = {k: v for k, v in overrides.items() if k not in self._env and self._needs_own}
        passed["APP_JOB_DATABASE"] = without_password(database_url())
        per_node = arguments.count("APP_JOBS_PER_NODE", settings["APP_JOBS_PER_NODE"]) or 1
        self._dispatcher = Dispatcher(nodes, per_node, passed)

    def __enter__(self) -> "Supervisor":
        try:
            self._keep_children_alive()
        except BaseException:
            self._stop_children()
            raise
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopping = True
        self.wake.set()
        self.join()
        self._stop_children()
        with suppress(PeeweeException):  # Failing that, the next bridge sees to it.
            worker.recover(lambda job, _: jobs.put_back(job))
            for job in jobs.under_way(jobs.REFRESH):
                jobs.put_back(job)
            if self._needs_own:
                self._dispatcher.follow(is_stopping=True)

    def run(self) -> None:
        while not self._is_stopping:
            self.wake.clear()
            try:
                self._keep_children_alive()
                self._dispatcher.follow()
                self._dispatcher.start_waiting()
                self._refresher.tend()
            except (CrawlsuiteError, PeeweeException, OSError) as error:
                logger.error("Jobs cannot be started just now: %s", error)
                db.close()
                self.wake.wait(2)
            self.wake.wait(TICK_SECONDS)

    def _keep_children_alive(self) -> None:
        if not (self._worker and self._worker.is_alive) and monotonic() > self._restart_at:
            if self._worker:
                logger.warning("The matching process has died. Starting another.")
                self._worker.stop()
            self._worker = Child(worker.__name__, self._overrides, self._env)
            self._restart_at = monotonic() + RESTART_SECONDS
        if self._needs_own and not (self._own and self._own.child.is_alive):
            if self._own:
                logger.warning("scrapyd has died. Starting another.")
                self._own.child.stop()
                self._own = None
            self._own = OwnNode(side_folder() / "scrapyd", self._env)
            self._dispatcher.nodes = [self._own]
            self._own.spiders()  # scrapyd takes a second over this the first time.

    def _stop_children(self) -> None:
        self._refresher.stop()
        for child in (self._worker, self._own and self._own.child):
            if child:
                child.stop()

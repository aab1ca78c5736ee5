"""Runs the bridge's refresh jobs, each in a `Child` of its own."""

import logging
from collections.abc import Mapping
from typing import Any

from peewee import PeeweeException

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.children import Child
from crawlsuite.jobs.dispatcher import LOOK_AHEAD
from crawlsuite.jobs.queries import jobs
from crawlsuite.jobs.queries.flags import clear_stuck_flags, is_being_crawled
from crawlsuite.jobs.queries.jobs import REFRESH, Job
from crawlsuite.jobs.refresh import refresh
from crawlsuite.jobs.worker import child_settings
from crawlsuite.redact import redact
from crawlsuite.shops.queries.stores import stores_of
from crawlsuite.storage.database import open_database

logger = logging.getLogger("bridge")


class Refresher:
    """One hub at a time, since a refresh already crawls all its stores at once."""

    def __init__(self, overrides: Mapping[str, str], env: dict[str, str]) -> None:
        self._overrides, self._env = dict(overrides), env
        self._child: Child | None = None

    def tend(self) -> None:
        is_cancelled = any(job.status == "cancelling" for job in jobs.under_way(REFRESH))
        if self._child and self._child.is_alive and not is_cancelled:
            return
        self.stop()
        for job in jobs.under_way(REFRESH):
            clear_stuck_flags()
            jobs.retry(job, "its process died")
        for job in jobs.next_in_line(REFRESH, limit=LOOK_AHEAD):
            if not is_being_crawled(int(job.name)) and jobs.start(job):
                logger.info("Job %s, %s, starts.", job.id, job.lock_name)
                options = {"job": job.id, "overrides": self._overrides}
                self._child = Child(__name__, options, self._env)
                return

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None


def serve(options: dict[str, Any]) -> None:
    settings = child_settings(options["overrides"])
    open_database(settings["APP_DATABASE_URL"])
    job = Job.get_by_id(options["job"])
    try:
        if not (stores := stores_of(int(job.name))):
            raise CrawlsuiteError(f"Hub {job.name} has no stores.")
        result = refresh(settings, stores, say=logger.info)
        if result.was_interrupted:
            return  # The bridge has stopped it, and knows why.
        problems, outcome = result.problems, f"stores refreshed: {result.stores}"
    except (CrawlsuiteError, PeeweeException) as error:
        problems = [redact(str(error))]
    status, outcome = ("failed", "; ".join(problems)[:2000]) if problems else ("done", outcome)
    jobs.finish(Job.get_by_id(job.id), status, outcome)
    level = logging.ERROR if problems else logging.INFO
    logger.log(level, "Job %s, %s, is %s (%s).", job.id, job.lock_name, status, outcome)

"""Runs benchmark and category jobs on a model and indexes that stay warm. It is a `Child`."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from peewee import PeeweeException
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.project import get_project_settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.queries import jobs
from crawlsuite.jobs.queries.flags import clear_stuck_flags, is_being_crawled
from crawlsuite.jobs.queries.jobs import BENCHMARK, CATEGORIES, HUB, Job
from crawlsuite.matching.categoriser import categorise
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.queries.matches import hubs_of
from crawlsuite.redact import keep_secret, redact
from crawlsuite.storage.database import Busy, lock, open_database, transaction

logger = logging.getLogger("bridge")

POLL_SECONDS = 0.05
BATCH = 2000  # The benchmarks of a burst are matched together.


def child_settings(overrides: dict[str, str]) -> Settings:
    settings = get_project_settings()
    settings.setdict(overrides, "cmdline")
    configure_logging(settings)
    keep_secret(dict(settings))
    return settings


def serve(overrides: dict[str, str]) -> None:
    settings = child_settings(overrides)
    try:
        open_database(settings["APP_DATABASE_URL"])
        with lock("the matching jobs", wait=True):
            Worker(settings).run()
    except (CrawlsuiteError, PeeweeException) as error:
        raise SystemExit(f"The matching process stops: {redact(str(error))}") from None


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._matcher = Matcher(settings)

    def run(self) -> None:
        recover(jobs.retry)
        while True:
            if not self._run_waiting():
                time.sleep(POLL_SECONDS)

    def _run_waiting(self) -> bool:
        waiting = jobs.next_in_line(BENCHMARK, HUB, CATEGORIES, limit=BATCH)
        hubs = hubs_of(int(job.name) for job in waiting if job.kind == BENCHMARK)
        by_hub: defaultdict[int, list[Job]] = defaultdict(list)
        has_worked = False
        for job in waiting:
            if job.kind == CATEGORIES:
                if is_being_crawled(int(job.name)):
                    continue
                has_worked |= self._run(
                    [job], partial(categorise, self._matcher.vectors, int(job.name))
                )
            elif hub_id := int(job.name) if job.kind == HUB else hubs.get(int(job.name)):
                by_hub[hub_id].append(job)
            else:
                has_worked |= self._run([job], partial(_no_such_benchmark, job))
        for hub_id, batch in by_hub.items():
            ids = (
                None if any(job.kind == HUB for job in batch) else [int(job.name) for job in batch]
            )
            has_worked |= self._run(batch, partial(self._matcher.match, hub_id, ids))
        return has_worked

    def _run(self, batch: list[Job], work: Callable[[], object]) -> bool:
        with transaction():
            batch = [job for job in batch if jobs.start(job)]
        if not batch:
            return False
        try:
            status, outcome = "done", str(work())
        except Busy:  # Categories wait for the hub's crawls, and let other jobs pass.
            with transaction():
                jobs.put_back(Job.get_by_id(batch[0].id))
            time.sleep(5 * POLL_SECONDS)
            return False
        except CrawlsuiteError as error:
            status, outcome = "failed", redact(str(error))
        with transaction():
            for job in batch:
                if not jobs.finish(job, status, outcome):  # It was cancelled, too late.
                    jobs.finish(Job.get_by_id(job.id), status, outcome)
        which = f"{batch[0].id}" + f" and {len(batch) - 1} more" * (len(batch) > 1)
        logger.log(
            logging.INFO if status == "done" else logging.ERROR, "Job %s: %s", which, outcome
        )
        return True


def recover(how: Callable[[Job, str], object]) -> None:
    """Deal with what a matching process that has ended left under way."""
    clear_stuck_flags()
    with transaction():
        for job in jobs.under_way(BENCHMARK, HUB, CATEGORIES):
            how(job, "the matching process died")


def _no_such_benchmark(job: Job) -> None:
    raise CrawlsuiteError(f"There is no benchmark with the id {job.name}.")

"""Refreshes a hub's matches once a run's rows are committed and its lock is released."""

import asyncio
import logging

from peewee import PeeweeException

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.runs.run import Run, run_closed
from pipelines.base import RunPipeline

logger = logging.getLogger("crawlsuite")


class Match(RunPipeline):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if run.is_alone:
            run.crawler.signals.connect(self.match, run_closed)

    async def match(self) -> None:
        settings, hub_id = self.run.crawler.settings, self.run.ledger.hub_to_match
        # The bridge matches after a job of its own.
        if hub_id is None or self.run.status == "failed" or settings["APP_JOB"]:
            return
        from crawlsuite.matching.matcher import Matcher

        try:
            summary = await asyncio.to_thread(Matcher(settings).match, hub_id)
        except (CrawlsuiteError, PeeweeException) as error:
            logger.error("The products are stored, but were not matched: %s", error)
        else:
            logger.log(logging.INFO if summary.benchmarks else logging.DEBUG, "%s", summary)

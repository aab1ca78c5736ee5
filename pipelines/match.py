"""Refreshes a hub's matches once a run's rows are committed and its lock is released."""

import logging

from peewee import PeeweeException

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.interruption import interruptible
from crawlsuite.runs.run import Run, run_closed
from pipelines.base import RunPipeline

logger = logging.getLogger("crawlsuite")

INTERRUPTED = "it was interrupted."


class Match(RunPipeline):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if run.is_alone:
            run.crawler.signals.connect(self.match, run_closed)

    def match(self) -> None:
        """The crawl is over, so it may hold the main thread, where a signal can stop it."""
        settings, hub_id = self.run.crawler.settings, self.run.ledger.hub_to_match
        # The bridge matches after a job of its own.
        if hub_id is None or self.run.status == "failed" or settings["APP_JOB"]:
            return
        if not self.run.crawler.crawling:  # The signal came while the rows were being written.
            self._fail(INTERRUPTED)
            return
        try:
            with interruptible():
                from crawlsuite.matching.matcher import Matcher

                summary = Matcher(settings).match(hub_id)
        except KeyboardInterrupt:
            self._fail(INTERRUPTED)
        except (CrawlsuiteError, PeeweeException, OSError) as error:
            self._fail(str(error))
        except Exception as error:
            logger.exception("Unexpected error")
            self._fail(f"an error in crawlsuite: {error!r}")
        else:
            logger.log(logging.INFO if summary.benchmarks else logging.DEBUG, "%s", summary)

    def _fail(self, cause: str) -> None:
        self.run.fall_short(f"the products are stored, but were not matched: {cause}")
        self.run.account.note("`crawlsuite match` matches them without another crawl.")

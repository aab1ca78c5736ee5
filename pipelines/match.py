"""Refreshes the hub's matches once a store's rows are committed and its lock is released."""

import asyncio
import logging
from typing import Self, cast

from peewee import PeeweeException
from scrapy.crawler import Crawler

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.matcher import Matcher
from crawlsuite.runs.run import Run, run_closed
from spiders.stores.shop import ShopSpider

logger = logging.getLogger("crawlsuite")


class MatchProducts:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls()
        crawler.signals.connect(pipeline.match, run_closed)
        return pipeline

    async def match(self, run: Run) -> None:
        if run.status == "failed" or run.crawler.settings["APP_JOB"]:  # The bridge matches then.
            return
        hub_id = cast(ShopSpider, run.spider).hub_id
        try:
            summary = await asyncio.to_thread(Matcher(run.crawler.settings).match, hub_id)
        except (CrawlsuiteError, PeeweeException) as error:
            logger.error("The products are stored, but were not matched: %s", error)
        else:
            logger.log(logging.INFO if summary.benchmarks else logging.DEBUG, "%s", summary)

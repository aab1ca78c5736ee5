"""The extension that ties a run to the bridge's job, if it has one."""

from functools import partial
from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlsuite.jobs.queries import jobs
from crawlsuite.runs.spider import RunSpider


class ClaimJob:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        ticket = crawler.settings["APP_JOB"]
        if not (ticket and isinstance(crawler.spider, RunSpider)):
            raise NotConfigured
        crawler.spider.run.on_start.append(partial(jobs.claim, ticket))
        return cls()

"""The base of the pipelines that store items, through the run's batching writer."""

from typing import Any, Generic, Self, TypeVar, cast

from scrapy.crawler import Crawler

from crawlsuite.runs.spider import RunSpider

SpiderType = TypeVar("SpiderType", bound=RunSpider)


class Persist(Generic[SpiderType]):
    """`begin`, `write` and `end` each run in a transaction, on the database thread."""

    def __init__(self, spider: SpiderType) -> None:
        self.spider = spider
        self.account = spider.run.account
        spider.run.keeper = self

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(SpiderType, crawler.spider))

    async def process_item(self, item: Any) -> Any:
        await self.spider.run.writer.save(item)
        return item

    def begin(self) -> None:
        """The run has its lock and has fetched nothing yet."""

    def write(self, items: list[Any]) -> None:
        raise NotImplementedError

    def end(self, finished: bool) -> None:
        """Every item is written. Unless `finished`, the crawl was cut short."""

"""An empty Scrapy project's start-up: one request and nothing else."""

from collections.abc import AsyncIterator

from scrapy import Request, Spider
from scrapy.http import Response


class OnePage(Spider):
    name = "one_page"
    url: str

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url)

    def parse(self, response: Response) -> None:
        pass

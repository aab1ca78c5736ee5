"""A careful plain Scrapy spider: it reads each area's page count and asks for all pages at once."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request, Spider

from scripts.benchmarks.peers import attorney_fields as fields


class PlainDirectory(Spider):
    name = "plain_directory"
    base_url: str
    custom_settings: Any = {  # noqa: RUF012
        "CONCURRENT_REQUESTS": 30,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 30,
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "FEEDS": {"attorneys.jsonl": {"format": "jsonlines"}},
    }

    async def start(self) -> AsyncIterator[Request]:
        self.seen: set[str] = set()
        yield Request(self.base_url + fields.CITY_PATH, self.index)

    def index(self, response: Any) -> Iterator[Request]:
        yield from response.follow_all(fields.area_paths(response.selector), self.first_page)

    def first_page(self, response: Any) -> Iterator[Request | dict[str, Any]]:
        yield from response.follow_all(
            fields.later_pages(response.selector, response.url), self.page
        )
        yield from self.page(response)

    def page(self, response: Any) -> Iterator[dict[str, Any]]:
        yield from fields.new_attorneys(response.selector, self.seen)

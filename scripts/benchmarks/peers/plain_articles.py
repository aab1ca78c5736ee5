"""A plain Scrapy spider that calls readability-lxml in its callback, and writes JSON lines."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from lxml.html import fromstring
from readability import Document  # type: ignore[import-untyped]
from scrapy import Request, Spider
from scrapy.http import Response


class PlainArticles(Spider):
    name = "plain_articles"
    urls: str
    custom_settings = {  # noqa: RUF012
        "FEEDS": {"articles.jsonl": {"format": "jsonlines"}},
        "CONCURRENT_REQUESTS_PER_DOMAIN": 5,
        "ROBOTSTXT_OBEY": True,
        "METAREFRESH_ENABLED": False,
    }

    async def start(self) -> AsyncIterator[Request]:
        for url in Path(self.urls).read_text().split():
            yield Request(url)

    def parse(self, response: Response) -> Iterator[dict[str, str]]:
        document = Document(response.text)
        text = fromstring(document.summary()).text_content()
        yield {"url": response.url, "title": document.short_title(), "content": text}

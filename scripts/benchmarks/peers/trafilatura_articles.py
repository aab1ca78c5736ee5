"""A plain Scrapy spider that calls trafilatura in its callback, and writes JSON lines."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import trafilatura
from scrapy import Request, Spider
from scrapy.http import Response
from trafilatura.settings import Document


def extract(html: str, url: str) -> dict[str, Any]:
    """Text and metadata in one pass, with trafilatura's defaults. Comments are not the text."""
    found = trafilatura.bare_extraction(html, url=url, with_metadata=True)
    if not isinstance(found, Document):
        return {"url": url, "content": ""}
    about = {name: getattr(found, name) for name in ("title", "author", "date", "description")}
    return {"url": url, "content": found.text or "", **about}


class TrafilaturaArticles(Spider):
    name = "trafilatura_articles"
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

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield extract(response.text, response.url)

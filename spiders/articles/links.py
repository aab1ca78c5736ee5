from collections.abc import AsyncIterator
from zlib import crc32

from scrapy.exceptions import UsageError

from crawlsuite.extract.urls import as_typed
from crawlsuite.items import Article
from crawlsuite.runs import arguments
from spiders.articles.base import ArticleSpider, Output

AT_A_TIME = 200  # Stored texts held in memory on their way to the output.


class Links(ArticleSpider):
    """The articles at a list of links."""

    name = "articles"

    def __init__(self, *, urls: str = "", force: str = "0") -> None:
        super().__init__()
        self.urls = arguments.url_list(urls) if urls.strip() else []
        if not self.urls:
            raise UsageError("give -a urls= a URL, a JSON list, or a file with one URL a line")
        self.force = arguments.flag("force", force)
        self.named_urls += filter(None, map(as_typed, self.urls))
        self.lock_name = f"article list {crc32(ascii(self.urls).encode()):08x}"

    async def start(self) -> AsyncIterator[Output]:
        self.announce(len(self.urls))
        for first in range(0, len(self.urls), AT_A_TIME):
            async for output in self.get([*map(Article, self.urls[first : first + AT_A_TIME])]):
                yield output

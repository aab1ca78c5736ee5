"""Stores a run's articles, and knows which it has already, under any of their addresses."""

from collections.abc import Iterable

from crawlsuite.articles import queries
from crawlsuite.articles.addresses import story_key
from crawlsuite.articles.versions import share_within
from crawlsuite.items import Article
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.run import Run

_OPENING = 600  # Characters. Enough to tell two stories apart.


class ArticleLedger(Ledger):
    item_type = Article

    def __init__(self, run: Run) -> None:
        self._run = run
        self._rows: dict[str, str] = {}  # The row's URL, for each address met in this run.
        self._openings: dict[str, Article] = {}
        self.feeds: list[str] = []

    async def recall(self, urls: Iterable[str]) -> dict[str, Article]:
        """The stored articles among these, by URL."""
        return await self._run.writer.call(queries.stored_articles, urls)

    async def known_feeds(self) -> set[str]:
        return await self._run.writer.call(queries.known_feeds)

    async def rows_of(self, addresses: list[str]) -> dict[str, str]:
        """The URL of the row that holds each one's story, where that is known."""
        keys = {address: story_key(address) for address in addresses}
        stored = await self._run.writer.call(queries.rows_by_address, list(keys.values()))
        rows = ((address, self._rows.get(key) or stored.get(key)) for address, key in keys.items())
        return {address: url for address, url in rows if url}

    async def earlier_row(self, article: Article, addresses: list[str]) -> str | None:
        """Another row with this story. The texts must agree, as canonical links are often wrong."""
        others = set((await self.rows_of(addresses)).values()) - {article.url}
        stored = await self.recall(others - self._openings.keys()) if others else {}
        others |= {self._rows.get(story_key(address), "") for address in addresses} - {article.url}
        for url in sorted(others):
            other = self._openings.get(url) or stored.get(url)
            if not (other and other.content) or other.is_teaser > article.is_teaser:
                continue  # A teaser cannot stand for the whole text.
            if share_within((article.content or "")[:_OPENING], other.content) > 0.5:
                return url
        return None

    def remember(self, url: str, addresses: Iterable[str], read: Article | None = None) -> None:
        for address in addresses:
            self._rows.setdefault(story_key(address), url)
        if read and read.content:
            opening = read.content[: 2 * _OPENING]
            self._openings[url] = Article(url, content=opening, is_teaser=read.is_teaser)

    def write(self, items: list[Article]) -> None:
        self._run.account.items.update(queries.save_articles(items))

    def end(self, finished: bool) -> None:
        queries.save_addresses(self._rows)
        queries.save_feeds(self.feeds)

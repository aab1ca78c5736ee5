"""Stores a run's articles, and knows which it has already."""

from collections.abc import Iterable

from crawlsuite.articles.queries import save_articles, stored_articles
from crawlsuite.items import Article
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.run import Run


class ArticleLedger(Ledger):
    item_type = Article

    def __init__(self, run: Run) -> None:
        self._run = run

    async def recall(self, urls: Iterable[str]) -> dict[str, Article]:
        """The stored articles among these, by URL."""
        return await self._run.writer.call(stored_articles, urls)

    def write(self, items: list[Article]) -> None:
        self._run.account.items.update(save_articles(items))

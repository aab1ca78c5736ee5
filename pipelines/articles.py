"""Stores articles, and tells the spider which it has already."""

from functools import partial
from typing import Any

from crawlsuite.articles.queries import save_articles, stored_articles
from pipelines.persist import Persist
from spiders.articles.base import ArticleSpider


class PersistArticles(Persist[ArticleSpider]):
    def begin(self) -> None:
        self.spider.recall = partial(self.spider.run.writer.call, stored_articles)

    def write(self, items: list[Any]) -> None:
        self.account.items.update(save_articles(items))

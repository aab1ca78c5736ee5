"""Articles by their URL. A good text is never erased."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace

from peewee import DateTimeField, IntegerField, TextField

from crawlsuite.items import Article
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

COLUMNS = tuple(column.name for column in fields(Article))
STORY_COLUMNS = ("rank", "score", "item_id")


class ArticleRow(Table):
    url = TextField(primary_key=True)
    title = TextField(null=True)
    content = TextField(null=True)
    description = TextField(null=True)
    author = TextField(null=True)
    date = TextField(null=True)
    method = TextField()
    error = TextField(null=True)
    rank = IntegerField(null=True)
    score = IntegerField(null=True)
    item_id = IntegerField(null=True)
    updated_at = DateTimeField()

    class Meta:
        table_name = "articles"


def stored_articles(urls: Iterable[str]) -> dict[str, Article]:
    query = ArticleRow.select(*(getattr(ArticleRow, name) for name in COLUMNS))
    chunks = (db.execute(query.where(ArticleRow.url.in_(chunk))) for chunk in chunked(urls))
    return {row[0]: Article(*row) for chunk in chunks for row in chunk}


def save_articles(articles: list[Article]) -> Counter[str]:
    """Count those that have text or a description as new, changed or unchanged."""
    stored = stored_articles(article.url for article in articles)
    outcomes: Counter[str] = Counter()
    rows = {}
    for article in articles:
        old = stored.get(article.url)
        if old:
            story = {name: getattr(old, name) for name in STORY_COLUMNS}
            article = (article if article.item_id else replace(article, **story)).or_richer(old)
        if article.method != "none":
            is_new = not old or old.method == "none"
            outcomes["new" if is_new else "unchanged" if article == old else "changed"] += 1
        if article != old:
            rows[article.url] = {name: getattr(article, name) for name in COLUMNS}
    now = {"updated_at": timestamp()}
    upsert(ArticleRow, (row | now for row in rows.values()), key=["url"])
    return outcomes

"""Articles by their URL. A good text is never erased."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace

from peewee import BooleanField, DateTimeField, IntegerField, TextField

from crawlsuite.articles.versions import better_of, is_final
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
    markdown = TextField(null=True)
    language = TextField(null=True)
    is_teaser = BooleanField()
    fetched_at = DateTimeField(null=True)

    class Meta:
        table_name = "articles"


class StoryAddress(Table):
    key = TextField(primary_key=True)
    url = TextField()

    class Meta:
        table_name = "crawlsuite_story_addresses"


class FeedRow(Table):
    url = TextField(primary_key=True)

    class Meta:
        table_name = "crawlsuite_feeds"


def stored_articles(urls: Iterable[str]) -> dict[str, Article]:
    query = ArticleRow.select(*(getattr(ArticleRow, name) for name in COLUMNS))
    chunks = (db.execute(query.where(ArticleRow.url.in_(chunk))) for chunk in chunked(urls))
    articles = (Article(*row) for chunk in chunks for row in chunk)
    return {one.url: replace(one, is_teaser=bool(one.is_teaser)) for one in articles}


def rows_by_address(keys: Iterable[str]) -> dict[str, str]:
    query = StoryAddress.select(StoryAddress.key, StoryAddress.url)
    query = query.join(ArticleRow, on=ArticleRow.url == StoryAddress.url)
    chunks = (db.execute(query.where(StoryAddress.key.in_(chunk))) for chunk in chunked(keys))
    return {key: url for chunk in chunks for key, url in chunk}


def save_addresses(rows: dict[str, str]) -> None:
    upsert(StoryAddress, ({"key": key, "url": url} for key, url in rows.items()), key=["key"])


def known_feeds() -> set[str]:
    return {url for (url,) in db.execute(FeedRow.select(FeedRow.url))}


def save_feeds(urls: Iterable[str]) -> None:
    """One that was down when it was first met was taken for an article with no text."""
    for chunk in chunked(urls):
        FeedRow.insert_many([{"url": url} for url in chunk]).on_conflict_ignore().execute()
        ArticleRow.delete().where(ArticleRow.url.in_(chunk), ArticleRow.content.is_null()).execute()


def save_articles(articles: list[Article]) -> Counter[str]:
    """Count those that have text or a description as new, changed or unchanged."""
    stored = stored_articles(article.url for article in articles)
    outcomes: Counter[str] = Counter()
    rows = {}
    for article in articles:
        old = stored.get(article.url)
        if old:
            story = {name: getattr(old, name) for name in STORY_COLUMNS}
            article = better_of(article if article.item_id else replace(article, **story), old)
        if article.method != "none":
            is_new = not old or old.method == "none"
            outcomes["new" if is_new else "unchanged" if article == old else "changed"] += 1
        if (
            not old
            or article != old
            or (is_final(article) and article.fetched_at != old.fetched_at)
        ):
            rows[article.url] = {name: getattr(article, name) for name in COLUMNS}
    now = {"updated_at": timestamp()}
    upsert(ArticleRow, (row | now for row in rows.values()), key=["url"])
    return outcomes

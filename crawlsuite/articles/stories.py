"""An item of the Hacker News API."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from crawlsuite.extract.markup import clean
from crawlsuite.items import Article

ITEM_PAGE = "https://news.ycombinator.com/item?id={}"


class Story(NamedTuple):
    article: Article  # Still without its text.
    post: str | None = None  # The HTML of a story that has no link.


def read_story(item: Any, rank: int, item_id: int) -> Story | None:
    if not isinstance(item, dict) or item.get("dead") or item.get("deleted"):
        return None
    link, title, poster = (clean(str(item.get(key) or "")) for key in ("url", "title", "by"))
    article = Article(link or ITEM_PAGE.format(item_id), title, rank=rank, item_id=item_id)
    article.score = item["score"] if isinstance(item.get("score"), int) else None
    if link:
        return Story(article)
    article.author = poster
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        article.date = datetime.fromtimestamp(item["time"], UTC).isoformat()
    return Story(article, str(item.get("text") or ""))

import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.articles.stories import Story, read_story
from crawlsuite.runs import arguments
from crawlsuite.storage.timestamps import timestamp
from spiders.articles.base import ArticleSpider, Output

API = "https://hacker-news.firebaseio.com"


class HackerNews(ArticleSpider):
    """The articles of the top stories."""

    name = "hackernews"
    lock_name = "Hacker News"

    def __init__(self, *, limit: str = "30", force: str = "0", base_url: str | None = None) -> None:
        super().__init__()
        self.limit = arguments.count("limit", limit)
        self.force = arguments.flag("force", force)
        self.api = arguments.address("base_url", base_url or API).rstrip("/")
        self.named_urls.append(self.api)
        self._ranks: dict[int, int] = {}  # Of the items that are yet to come.
        self._stories: dict[int, Story] = {}

    async def start(self) -> AsyncIterator[Request]:
        yield self._api_request("topstories", self.parse_top)

    def parse_top(self, response: Response) -> Iterator[Request]:
        ids = _json(response)
        if not isinstance(ids, list) or not ids:
            self.run.account.problem("the list of top stories is unreadable", response.url)
            return
        ids = list(dict.fromkeys(n for n in ids if isinstance(n, int)))[: self.limit]
        self._ranks = {item_id: rank for rank, item_id in enumerate(ids, 1)}
        for item_id in ids:
            yield self._api_request(
                f"item/{item_id}", self.parse_item, self.parse_item, item_id=item_id
            )

    async def parse_item(self, page: Response | Failure) -> AsyncIterator[Output]:
        meta = page.request.meta  # type: ignore[union-attr]
        rank = self._ranks.pop(meta["item_id"])
        if isinstance(page, Failure):
            self.run.missed(meta["asked"], page.value)
        elif story := read_story(_json(page), rank, meta["item_id"]):
            self._stories[rank] = story
        else:
            self.run.account.drop("null, dead or deleted")
        if not self._ranks:
            async for output in self._get_stories():
                yield output

    async def _get_stories(self) -> AsyncIterator[Output]:
        by_url: dict[str, Story] = {}
        for _, story in sorted(self._stories.items()):
            if by_url.setdefault(story.article.url, story) is not story:
                self.run.account.drop("the link of a higher story")
        self.announce(len(by_url))
        async for output in self.get([a for a, text in by_url.values() if text is None]):
            yield output
        for article, text in by_url.values():
            if text is not None:
                article.content = await self.cascade.read("read_fragment", text)
                article.markdown, article.fetched_at = article.content, timestamp()
                article.method = "fetch" if article.content else "none"
                article.error = None if article.content else "the post has neither link nor text"
                yield self.finished(article)

    def on_failure(self, failure: Failure) -> tuple[()]:
        self.run.missed(failure.request.meta["asked"], failure.value)  # type: ignore[attr-defined]
        return ()

    def _api_request(self, path: str, *callbacks: Any, **meta: Any) -> Request:
        return self.request(f"{self.api}/v0/{path}.json", *callbacks, **meta)


def _json(response: Response) -> Any:
    try:
        return json.loads(response.body)
    except (ValueError, RecursionError):
        return None

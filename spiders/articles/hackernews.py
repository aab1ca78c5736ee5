import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.extract.stories import read_story
from crawlsuite.runs import arguments
from spiders.articles.base import ArticleSpider, Output

API = "https://hacker-news.firebaseio.com"


class HackerNews(ArticleSpider):
    """The articles of the top stories."""

    name = "hackernews"
    subject = "Hacker News"

    def __init__(self, *, limit: str = "30", force: str = "0", base_url: str | None = None) -> None:
        super().__init__()
        self.limit = arguments.count("limit", limit)
        self.force = arguments.flag("force", force)
        self.api = arguments.address("base_url", base_url or API).rstrip("/")
        self.named_urls.append(self.api)
        self._urls: set[str] = set()

    async def start(self) -> AsyncIterator[Request]:
        yield self._api_request("topstories", self.parse_top)

    def parse_top(self, response: Response) -> Iterator[Request]:
        ids = _json(response)
        if not isinstance(ids, list) or not ids:
            self.run.account.problem("the list of top stories is unreadable", response.url)
            return
        ids = list(dict.fromkeys(n for n in ids if isinstance(n, int)))[: self.limit]
        self.announce(len(ids))
        for rank, item_id in enumerate(ids, 1):
            yield self._api_request(f"item/{item_id}", self.parse_story, story=(rank, item_id))

    async def parse_story(self, response: Response) -> AsyncIterator[Output]:
        article, text = read_story(_json(response), *response.meta["story"])
        if article is None or article.url in self._urls:
            self.total -= 1
            self.run.account.drop("a repeated link" if article else "null, dead or deleted")
            return
        self._urls.add(article.url)
        if text is None:
            async for output in self.get([article]):
                yield output
            return
        article.content = await self.cascade.read("read_fragment", text)
        if article.content:
            article.method = "fetch"
        else:
            article.error = "the post has neither link nor text"
        yield self.finished(article)

    def on_failure(self, failure: Failure) -> tuple[()]:
        self.total -= 1
        self.run.missed(failure.request.meta["asked"], failure.value)  # type: ignore[attr-defined]
        return ()

    def _api_request(self, path: str, callback: Any, **meta: Any) -> Request:
        return self.request(f"{self.api}/v0/{path}.json", callback, **meta)


def _json(response: Response) -> Any:
    try:
        return json.loads(response.body)
    except (ValueError, RecursionError):
        return None

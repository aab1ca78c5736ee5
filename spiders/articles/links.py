import asyncio
from collections.abc import AsyncIterator
from zlib import crc32

from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.articles.addresses import story_key
from crawlsuite.articles.feeds import Entry, Feed, is_feed, read_feed
from crawlsuite.extract.urls import as_typed, page_url
from crawlsuite.items import Article
from crawlsuite.runs import arguments
from crawlsuite.runs.url_lists import url_list
from crawlsuite.storage.bulk import chunked
from spiders.articles.base import ArticleSpider, Output

AT_A_TIME = 200  # Stored texts held in memory on their way to the output.
MAX_STORIES = 200_000
MAX_SITEMAPS = 2000


class Links(ArticleSpider):
    """The articles at a list of links, and those that the feeds and sitemaps among them list.

    The links come first, so that a feed's story is known if it is one of theirs.
    """

    name = "articles"

    def __init__(self, *, urls: str = "", since: str | None = None, force: str = "0") -> None:
        super().__init__()
        self.urls = url_list(urls)
        self.since, self.force = arguments.moment("since", since), arguments.flag("force", force)
        self.named_urls += filter(None, map(as_typed, self.urls))
        self.lock_name = f"article list {crc32(ascii(self.urls).encode()):08x}"
        self._listed = set(self.urls)
        self._stories: dict[str, Article] = {}  # From feeds, by their addresses' keys.
        self._sitemaps: set[str] = set()
        self._unread_sitemaps = self._older = 0
        self._known_feeds: set[str] = set()
        self._has_listed_all = False

    async def start(self) -> AsyncIterator[Output]:
        self.announce(len(self.urls))
        self._known_feeds = await self.ledger.known_feeds() & self._listed
        for urls in chunked(self.urls, AT_A_TIME):
            async for output in self.get([*map(Article, urls)]):
                yield output
        self._has_listed_all = True
        async for output in self._get_stories():
            yield output

    async def parse_article(self, page: Response | Failure) -> AsyncIterator[Output]:
        url = page.request.meta["article"].url  # type: ignore[union-attr]
        feed = await _feed_in(page) if url in self._listed else None
        if feed or url in self._known_feeds:
            self.ledger.feeds.append(url)
            self.total -= 1
            for request in (*self._take(feed, page), *self.release(_asked(page))):
                yield request
            self.under_way -= 1
        else:
            async for output in super().parse_article(page):
                yield output
        async for output in self._get_stories():
            yield output

    async def parse_sitemap(self, page: Response | Failure) -> AsyncIterator[Output]:
        for request in self._take(await _feed_in(page), page):
            yield request
        self._unread_sitemaps -= 1
        async for output in self._get_stories():
            yield output

    def needs_own_row(self, article: Article) -> bool:
        return article.url in self._listed

    def conclude(self) -> None:
        super().conclude()
        if self._older:
            self.run.account.note(f"{self._older} entries are older than `since`, and were left.")

    def _take(self, feed: Feed | None, page: Response | Failure) -> list[Output]:
        if isinstance(page, Failure):
            self.run.missed(_asked(page), page.value)
        elif not feed:
            self.run.account.problem("another page came for a feed or sitemap", _asked(page))
        elif feed.is_cut_short:
            self.run.account.problem("a feed or sitemap breaks off", _asked(page))
        return self._follow(feed) if feed else []

    def _follow(self, feed: Feed) -> list[Output]:
        for entry in self._recent(feed.stories):
            address = entry.url if "#" in story_key(entry.url) else page_url(entry.url)
            article = Article(address, entry.title, date=entry.published)
            self._stories.setdefault(story_key(address), article)
        sitemaps = [e.url for e in self._recent(feed.sitemaps) if e.url not in self._sitemaps]
        self._sitemaps.update(sitemaps)
        if len(self._stories) > MAX_STORIES or len(self._sitemaps) > MAX_SITEMAPS:
            limits = f"{MAX_STORIES:,} stories or {MAX_SITEMAPS:,} sitemaps"
            self.run.account.problem(f"the feeds list over {limits}. Limit them with `since`")
            self.run.stop("failed")
            return []
        self._unread_sitemaps += len(sitemaps)
        return [self.request(one, self.parse_sitemap, self.parse_sitemap) for one in sitemaps]

    def _recent(self, entries: list[Entry]) -> list[Entry]:
        recent = [entry for entry in entries if not entry.is_before(self.since)]
        self._older += len(entries) - len(recent)
        return recent

    async def _get_stories(self) -> AsyncIterator[Output]:
        if self.under_way or self._unread_sitemaps or not self._has_listed_all:
            return
        stories, self._stories = self._stories.values(), {}
        taken = set(self._listed)
        for chunk in chunked(stories, AT_A_TIME):
            rows, fresh = await self.ledger.rows_of([story.url for story in chunk]), []
            for story in chunk:
                story.url = rows.get(story.url, story.url)
                fresh += [story] * (story.url not in taken)
                taken.add(story.url)
            self.total += len(fresh)
            async for output in self.get(fresh):
                yield output


def _asked(page: Response | Failure) -> str:
    return str(page.request.meta["asked"])  # type: ignore[union-attr]


async def _feed_in(page: Response | Failure) -> Feed | None:
    if isinstance(page, Failure) or not is_feed(page.body):
        return None
    return await asyncio.to_thread(read_feed, page.body, page.url)

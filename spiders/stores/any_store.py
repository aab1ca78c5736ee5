"""Any shop, from its address: its platform's feed, else its sitemaps, else its links."""

from collections.abc import AsyncIterator, Iterable, Iterator
from math import inf
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.exceptions import UsageError
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawlsuite.extract.sitemaps import read_sitemap
from crawlsuite.extract.urls import as_typed, home_of, on_site, page_key, site_of
from crawlsuite.middlewares.errors import Forbidden, Refused, describe
from crawlsuite.middlewares.robots import robots_rules
from crawlsuite.runs import arguments
from crawlsuite.runs.spider import html_of
from crawlsuite.shops.declarations import read_declaration
from crawlsuite.shops.discovery.addresses import (
    is_next_page,
    listing_of,
    product_sitemaps,
    shop_links,
    worth_visiting,
)
from crawlsuite.shops.pinned.fallback import read_by_selectors
from crawlsuite.shops.platforms import find_feed
from spiders.stores.base import StoreSpider
from spiders.stores.shop import Output

MAX_DEPTH = 6  # Links from the home page, not counting a listing's further pages.
LEAST_CHECK, CHECK_SHARE = 8, 0.15  # Pages spent on checking a sitemap: for each product, too.
NOT_OFFERED = 400, 401, 403, 404, 405, 410
MAX_BARREN = 2000  # Pages in a row with no product, after which the site is taken to be endless.


class Visited(NamedTuple):
    url: str
    depth: int
    links: list[str]


class AnyStore(StoreSpider):
    name = "store"

    def __init__(
        self,
        *,
        url: str | None = None,
        urls: str | None = None,
        store: str | None = None,
        selectors: str | None = None,
        **common: Any,
    ) -> None:
        url = url and arguments.address("url", as_typed(url.strip()) or url)
        first = url or next(iter(arguments.url_list(urls) if urls else ()), None)
        if not (first or store):
            raise UsageError("give a shop's address, such as -a url=https://shop.example")
        self.store = arguments.name("store", store or (first and site_of(first)) or "")
        declared = read_declaration(self.store, selectors)
        self.selectors, self.identity = declared.selectors, declared.identity
        self.concurrency = declared.concurrency
        self.home = url or declared.home or (home_of(first) if first else "")
        super().__init__(urls=urls, base_url=url, **common)
        self.new_address = url
        self._is_declared = bool(self.selectors.categories and self.selectors.products)
        self.in_doubt = not self._is_declared
        self._stages: Iterator[Iterable[Request]] = iter(())
        self._fed: set[str] = set()
        # The home page first. They may have links left to follow.
        self._visited: list[Visited] = []
        self._is_exploring = self._feed_is_whole = self._sitemap_failed = False
        self._barren = self._found = 0
        self._budget = inf  # Links that may still be followed.
        self._spellings: dict[tuple[str, str], str] = {}

    @classmethod
    def arguments(cls) -> list[str]:
        common = [name for name in StoreSpider.arguments() if name != "base_url"]
        return ["url", "store", "selectors", *common]

    async def parse_home(self, response: Response) -> AsyncIterator[Output]:
        if self._is_declared:
            async for output in super().parse_home(response):
                yield output
        elif self.urls is None:
            html, robots = html_of(response), await robots_rules(self.crawler, response.url)
            page = read_by_selectors(html, response.url, self.selectors)
            self._feed = find_feed(html, response.url)
            if page.needs_browser and not self._feed and (again := self.rendered(response)):
                yield again
                return
            self.catalogue.link(response.url)
            self._visited.append(Visited(response.url, 0, shop_links(html, response.url)))
            self._sitemaps = robots.sitemaps or [f"{home_of(response.url)}sitemap.xml"]
            self._is_sitemap_a_guess = not robots.sitemaps
            self._stages = self._ways_in()

    def follow_up(self) -> Iterator[Request]:
        for stage in self._stages:
            if requests := list(stage):
                return iter(requests)
        return super().follow_up()

    def _ways_in(self) -> Iterator[Iterable[Request]]:
        """Each is tried when the one before has run its course."""
        account = self.run.account
        if self._feed:
            yield [self._feed_request(self._feed.first_url)]
            if self._feed_is_whole and self.catalogue.priced():
                account.note("The products come from the platform's feed.")
                return
        yield self.sitemap_requests(product_sitemaps(self._sitemaps))
        found = len(self.catalogue.read_urls())
        # A sitemap may be stale or partial, so links are followed too, at first only a few.
        if found and not self._sitemap_failed:
            self._budget = max(LEAST_CHECK, CHECK_SHARE * found)
        self._is_exploring = True
        yield [request for page in self._visited for request in self._explore(page)]
        if len(self.catalogue.read_urls()) == found > 0 and not self._sitemap_failed:
            account.note("The products come from the sitemap.")
            return
        account.note("Products were found by following links.")
        self._budget = inf
        yield [request for page in self._visited for request in self._explore(page)]

    def conclude(self) -> None:
        if self._is_declared:  # A guessed link to a further page may well lead nowhere.
            super().conclude()

    def parse_feed(self, response: Response) -> Iterator[Output]:
        assert self._feed
        feed_page = self._feed.read(response.url, response.body, {})
        if feed_page is None:
            if self._fed:
                self.run.account.problem("the platform's feed breaks off", response.url)
            return
        pages = {page.products[0].url.partition("#")[0]: page for page in feed_page.pages}
        self._fed.update(pages, feed_page.to_fetch)
        self._feed_is_whole = not (feed_page.more or feed_page.fault)
        yield from map(self._feed_request, feed_page.more)
        for url, page in pages.items():
            self.catalogue.link(url)
            yield from self.take(url, page)
        yield from self.product_requests(feed_page.to_fetch)

    def parse_sitemap(self, response: Response) -> Iterator[Request]:
        if self._is_declared:
            yield from super().parse_sitemap(response)
            return
        sitemap = read_sitemap(response.body, response.url)
        sitemaps, pages = (sitemap.sitemaps, sitemap.pages) if sitemap else ([], [])
        self._is_sitemap_a_guess = False
        yield from self.sitemap_requests(product_sitemaps(on_site(sitemaps, response.url)))
        guesses = filter(worth_visiting, on_site(pages, self._visited[0].url))
        yield from self.product_requests(guesses, is_guess=True)

    def on_sitemap_failure(self, failure: Failure) -> Iterator[Request]:
        self._sitemap_failed = True
        if self._is_declared:
            return super().on_sitemap_failure(failure)
        self._on_source_failure(failure, is_promised=not self._is_sitemap_a_guess)
        return iter(())

    def on_feed_failure(self, failure: Failure) -> None:
        # Pages may not show the variants that the feed gave, which would then look gone.
        relies_on_it = self.catalogue.has_variants and not self.accept_shrink
        self._on_source_failure(failure, is_promised=bool(self._fed) or relies_on_it)

    def _on_source_failure(self, failure: Failure, *, is_promised: bool) -> None:
        """A shop need not have a feed or a sitemap. One that it has must not fail unnoticed."""
        url, error = failure.request.meta["asked"], failure.value  # type: ignore[attr-defined]
        is_refusal = isinstance(error, HttpError) and error.response.status in NOT_OFFERED
        if is_refusal or isinstance(error, Forbidden | Refused):
            return
        if is_promised:
            self.run.missed(url, error)
        else:
            self.run.account.note(f"Could not use {url}: {describe(error or Exception())}.")

    def parse_other(self, response: Response) -> Iterator[Request]:
        if self._is_declared:
            return super().parse_other(response)
        visited = Visited(
            response.url, response.meta.get("depth", 1), shop_links(html_of(response), response.url)
        )
        if self._budget < inf or not self._is_exploring:
            self._visited.append(visited)
        return self._explore(visited) if self._is_exploring else iter(())

    def _explore(self, page: Visited) -> Iterator[Request]:
        further = [url for url in page.links if is_next_page(url, page.url)]
        others = [url for url in page.links if url not in further] * (page.depth < MAX_DEPTH)
        found = len(self.catalogue.read_urls())
        self._barren, self._found = self._barren + 1 if found == self._found else 0, found
        if self._barren > MAX_BARREN:
            self.run.account.problem(f"gave up after {MAX_BARREN} pages in a row with no product")
            return
        if not self.pagers.is_repeat(listing_of(page.url), page.url, others):
            # The last page first: what a sitemap lacks is often at a listing's end.
            yield from self._follow_links(reversed(further), page.depth)
        yield from self._follow_links(others, page.depth + 1)

    def _follow_links(self, urls: Iterable[str], depth: int) -> Iterator[Request]:
        for url in urls:
            # Filters in a path give the same page in any order.
            folders, _, query = page_key(url).partition("?")
            spelling = " ".join(sorted(folders.split("/"))), query
            is_first = self._spellings.setdefault(spelling, url) == url
            if self._budget > 0 and (is_first or not folders.replace("/", "").isalpha()):
                for request in self.product_requests([url], is_guess=True, depth=depth):
                    self._budget -= 1
                    yield request

    def _feed_request(self, url: str) -> Request:
        return self.request(url, self.parse_feed, self.on_feed_failure)

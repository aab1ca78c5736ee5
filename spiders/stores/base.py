"""How a store with selectors is walked: categories, their pages, and the sitemap for any gap."""

from collections.abc import AsyncIterator, Iterable, Iterator
from functools import cached_property
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.extract.sitemaps import read_sitemap
from crawlsuite.extract.urls import home_of, on_site, page_key, section_of
from crawlsuite.middlewares.robots import robots_rules
from crawlsuite.runs.spider import html_of, is_gone
from crawlsuite.shops.discovery.paging import PagerWatch
from crawlsuite.shops.ledger import ACCEPT
from crawlsuite.shops.pinned.listings import Listing, read_categories, read_listing
from crawlsuite.shops.pinned.pagers import page_number
from spiders.stores.shop import Output, ShopSpider

MAX_LISTINGS = 50_000


class StoreSpider(ShopSpider):
    """A store declares `name`, `home` and `selectors`, and may add `concurrency` and `identity`."""

    _sitemaps: list[str]
    _wants_sitemap = False

    @cached_property
    def _listings(self) -> set[str]:
        return {page_key(url) for url, step in self.run.done.items() if "pages" in step}

    @cached_property
    def pagers(self) -> PagerWatch:
        return PagerWatch()

    @cached_property
    def _sections(self) -> set[str]:
        """Where the store keeps its products. A sitemap also lists its news and its terms."""
        return {section_of(url, self.identity) for url in self.catalogue.known_urls()}

    async def start(self) -> AsyncIterator[Output]:
        async for output in super().start():
            yield output
        for url, step in self.run.done.items():
            if "pages" in step:
                async for request in self._follow(url, **step):
                    yield request

    def follow_up(self) -> Iterator[Request]:
        is_redesigned = any(map(self.watch.is_broken, ("categories", "products")))
        self.in_doubt |= is_redesigned
        if self._wants_sitemap:
            self._wants_sitemap = False
            return self.sitemap_requests(self._sitemaps)
        return super().follow_up()

    async def parse_home(self, response: Response) -> AsyncIterator[Output]:
        categories = read_categories(html_of(response), response.url, self.selectors)
        categories = on_site(categories, response.url)
        self.watch.record(response, ["categories"], [] if categories else ["categories"])
        if self.urls is None:
            async for request in self._follow(response.url, [], categories):
                yield request

    async def parse_listing(self, response: Response) -> AsyncIterator[Request]:
        listing = self._read_listing(response)
        products, pages = (on_site(u, response.url) for u in (listing.products, listing.pages))
        unmatched = ["products"] * (not products) + ["pager"] * listing.pager_broken
        self.watch.record(response, ["products"], unmatched)
        first_page = response.meta["first_page"] or response.meta["asked"]
        repeats = bool(products) and self.pagers.is_repeat(first_page, response.url, products)
        self.in_doubt |= repeats or not products
        if not products and response.meta["first_page"] and self._is_gap(response, pages):
            self.run.account.problem("a page amid a listing shows nothing", response.url)
        pages = pages if products and not repeats else []
        if not unmatched:
            step = {"products": products, "pages": pages, "first_page": first_page}
            self.run.checkpoint(response.meta["asked"], step)
        async for request in self._follow(response.url, products, pages, first_page):
            yield request

    def conclude(self) -> None:
        for url in [] if self.accept_shrink else self.pagers.stuck_pages():
            self.run.account.problem(f"each page of a listing repeats its first. {ACCEPT}", url)

    def parse_sitemap(self, response: Response) -> Iterator[Request]:
        sitemap = read_sitemap(response.body, response.url)
        sitemaps, pages = (sitemap.sitemaps, sitemap.pages) if sitemap else ([], [])
        if not sitemaps and not pages and response.meta["asked"] in self._sitemaps:
            self.run.account.problem("the sitemap lists nothing", response.url)
        yield from self.sitemap_requests(on_site(sitemaps, response.url))
        guesses = (
            url
            for url in on_site(pages, response.url)
            if section_of(url, self.identity) in self._sections
            and page_key(url) not in self._listings
        )
        yield from self.product_requests(guesses, is_guess=True)

    def sitemap_requests(self, urls: Iterable[str]) -> Iterator[Request]:
        for url in filter(self._is_new_listing, urls):
            yield self.request(url, self.parse_sitemap, self.on_sitemap_failure)

    def on_sitemap_failure(self, failure: Failure) -> Iterator[Request]:
        return self.on_failure(failure)

    def on_listing_failure(self, failure: Failure) -> None:
        error: Any = failure.value
        url = failure.request.meta["asked"]  # type: ignore[attr-defined]
        self.in_doubt = True
        if is_gone(error) and self._page_number(url) == 1:
            self.run.account.note(f"The menu links to a page that is gone: {url}")
        # Past a listing's end, Bitrix answers 404 with page 1's products.
        elif not (is_gone(error) and self._read_listing(error.response).products):
            self.run.missed(url, error)

    def _is_gap(self, response: Response, pages: list[str]) -> bool:
        """A page past a listing's end has no products either, but is still one of the shop's."""
        number = self._page_number(response.meta["asked"])
        leads_on = any(self._page_number(url) > number for url in pages)
        is_bare = "href" not in html_of(response)
        return is_bare or (1 < number < response.meta["last_page"] and not leads_on)

    def _page_number(self, url: str) -> int:
        return page_number(url, self.selectors.page_param)

    def _read_listing(self, response: Response) -> Listing:
        return read_listing(html_of(response), response.url, self.selectors)

    async def _follow(
        self, source: str, products: list[str], pages: list[str], first_page: str | None = None
    ) -> AsyncIterator[Request]:
        self._sections.update(section_of(url, self.identity) for url in products)
        for request in self.product_requests(products):
            yield request
        robots, account = await robots_rules(self.crawler, source), self.run.account
        last_page = max(map(self._page_number, pages), default=1)
        meta: dict[str, Any] = {"first_page": first_page, "last_page": last_page}
        for url in filter(self._is_new_listing, pages):
            if robots.allows(url):
                yield self.request(url, self.parse_listing, self.on_listing_failure, **meta)
            else:
                account.pages["skipped"] += 1
                account.note("robots.txt forbids some listing pages, so the sitemap was used.")
                self._sitemaps = robots.sitemaps or [f"{home_of(source)}sitemap.xml"]
                self._wants_sitemap = self.in_doubt = True

    def _is_new_listing(self, url: str) -> bool:
        key = page_key(url)
        if key in self._listings:
            return False
        if len(self._listings) >= MAX_LISTINGS:
            self.run.account.problem(f"the store has over {MAX_LISTINGS:,} listing pages")
            return False
        self._listings.add(key)
        return True

"""How a store is crawled: categories, their pages, then each product once."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import timedelta
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawlsuite.coverage.catalogue import Catalogue
from crawlsuite.coverage.markup import NO_PRICE, SelectorWatch
from crawlsuite.extract.listings import read_categories, read_listing
from crawlsuite.extract.pagers import page_number
from crawlsuite.extract.products import read_product
from crawlsuite.extract.selectors import Selectors
from crawlsuite.extract.sitemaps import read_sitemap
from crawlsuite.extract.urls import home_of, page_key, page_url, section_of, site_of
from crawlsuite.items import Product
from crawlsuite.middlewares.errors import Forbidden
from crawlsuite.middlewares.robots import robots_rules
from crawlsuite.runs import arguments
from crawlsuite.runs.run import ENOUGH
from crawlsuite.runs.spider import RunSpider, html_of, is_gone

MAX_LISTINGS = 50_000


class StoreSpider(RunSpider):
    """A store declares `name`, `home` and `selectors`, and may declare the two that follow."""

    home: str
    selectors: Selectors
    concurrency = 1
    identity: str | None = None  # A pattern for the part of a URL's path that names the product.

    hub_id: int
    resume_within = timedelta(days=1)
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES": {
            "pipelines.validate.ValidateProducts": 100,
            "pipelines.products.PersistProducts": 200,
            "pipelines.match.MatchProducts": 300,
        }
    }

    def __init__(
        self,
        *,
        urls: str | None = None,
        max_results: str | None = None,
        force: str = "0",
        accept_shrink: str = "0",
        base_url: str | None = None,
    ) -> None:
        super().__init__()
        for required in ("home", "selectors"):
            if not hasattr(self, required):
                raise TypeError(f"{type(self).__name__} must declare `{required}`")
        self.urls = None
        if urls is not None:
            self.urls = [arguments.address("urls", url) for url in arguments.url_list(urls)]
        self.max_results = arguments.count("max_results", max_results)
        self.force = arguments.flag("force", force)
        self.accept_shrink = arguments.flag("accept_shrink", accept_shrink)
        self.base_url = arguments.address("base_url", base_url) if base_url else None
        self.subject = f"store {self.name}"
        if not self.max_results:
            self.name_task(self.base_url, self.urls)
        self.catalogue = Catalogue()
        self.watch: SelectorWatch[Response] = SelectorWatch()
        self.resumed_products: Iterable[Product] = ()
        self._listings: set[str] = set()
        self._sections: set[str] = set()
        self._results = 0
        self._wants_sitemap = False
        self._in_doubt = False  # Whether a product could be on sale and in no listing that we read.
        self._home_checked = self._unlisted_checked = False

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # As many again wait their turn, so that a connection never idles while a page is parsed.
        settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", cls.concurrency, "spider")
        per_host = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        settings.set("CONCURRENT_REQUESTS", 2 * per_host, "spider")

    def prepare(self, stored_address: str, catalogue: Catalogue) -> None:
        """Take in what the database knows, and what an interrupted run had done."""
        self.address = self.base_url or stored_address
        self.named_urls = {self.address, *map(home_of, self.urls or ())}
        self.catalogue = catalogue
        for requested, step in self.run.done.items():
            self._in_doubt = True
            if "offers" in step:
                catalogue.link(requested)
                catalogue.read(requested, *step["page"])
                self._take_offers(step)
            else:
                self._listings.add(page_key(requested))

    async def start(self) -> AsyncIterator[Request | Product]:
        self.run.account.pages["skipped"] += len(self.run.done)
        for product in self.resumed_products:
            yield product
        if self.urls is None:
            yield self.request(self.address, self.parse_home)
        for request in self._product_requests(self.urls or ()):
            yield request
        for url, step in self.run.done.items():
            if "pages" in step:
                async for request in self._follow(url, **step):
                    yield request

    def follow_up(self) -> Iterator[Request]:
        if self._wants_sitemap:
            self._wants_sitemap = False
            yield from self._sitemap_requests(self._sitemaps)
        elif self.urls is None and not (self._unlisted_checked or self.run.account.problems):
            self._unlisted_checked = True
            if self._in_doubt:
                yield from self._product_requests(self.catalogue.unlisted())
            elif not self.accept_shrink:
                yield from (self.request(u, self.parse_unlisted) for u in self.catalogue.unlisted())

    async def parse_home(self, response: Response) -> AsyncIterator[Request]:
        categories = read_categories(html_of(response), response.url, self.selectors)
        categories = _on_site(categories, response.url)
        self.watch.record(response, ["categories"], [] if categories else ["categories"])
        if self.urls is None:
            async for request in self._follow(response.url, [], categories):
                yield request

    async def parse_listing(self, response: Response) -> AsyncIterator[Request]:
        listing = read_listing(html_of(response), response.url, self.selectors)
        products, pages = (_on_site(u, response.url) for u in (listing.products, listing.pages))
        unmatched = ["products"] * (not products) + ["pager"] * listing.pager_broken
        self.watch.record(response, ["products"], unmatched)
        self._in_doubt |= not products
        if not unmatched:
            self.run.checkpoint(response.meta["asked"], {"products": products, "pages": pages})
        async for request in self._follow(response.url, products, pages if products else []):
            yield request

    def parse_sitemap(self, response: Response) -> Iterator[Request]:
        sitemaps, pages = read_sitemap(response.body)
        if not sitemaps and not pages and response.meta["asked"] in self._sitemaps:
            self.run.account.problem("the sitemap lists nothing", response.url)
        yield from self._sitemap_requests(_on_site(sitemaps, response.url))
        candidates = (
            url
            for url in _on_site(pages, response.url)
            if section_of(url, self.identity) in self._sections
            and page_key(url) not in self._listings
        )
        yield from self._product_requests(candidates, maybe_section=True)

    def parse_product(self, response: Response) -> Iterator[Product]:
        asked, url = response.meta["asked"], page_url(response.url)
        page = read_product(html_of(response), url, self.selectors)
        if not page.is_product and response.meta.get("maybe_section"):
            self.run.account.pages["skipped"] += 1
            return
        shown = page.products[0]
        unpriced = [NO_PRICE] * (shown.price is None)
        self.watch.record(response, ["name", "price"], [*page.unmatched, *unpriced])
        identity = url, page.canonical, shown.name, shown.sku
        if not page.is_product:
            self.catalogue.read(asked, asked)
            self.run.account.drop("not a product page")
        elif self.catalogue.read(asked, *identity):
            if lost_variants := self.catalogue.is_variant(shown.url, shown.sku):
                shown.url += f"#{shown.sku}"
            offers = [(item.url, _is_sound(item)) for item in page.products]
            step = {"page": identity, "offers": offers, "is_whole": not lost_variants}
            self._take_offers(step)
            self.run.checkpoint(asked, step, page.products)
            yield from self._up_to_max_results(page.products)

    def parse_unlisted(self, response: Response) -> None:
        page = read_product(html_of(response), response.url, self.selectors)
        is_selling = any(_is_sound(p) and p.availability == "InStock" for p in page.products)
        if page.is_product and is_selling and not self.catalogue.is_read(response.url):
            self.catalogue.still_selling.append(response.url)

    def on_failure(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        url, error, account = request.meta["asked"], failure.value, self.run.account
        gone = is_gone(error)
        is_listing = request.callback == self.parse_listing
        is_product = request.callback in (self.parse_product, self.parse_unlisted)
        if gone and is_product and (self.urls is None or self.catalogue.is_known(url)):
            self.catalogue.missing(url)
            account.note("Some product pages are gone (HTTP 404 or 410).")
            if self.urls and not self._home_checked:
                # A site that is broken may answer 404 to everything.
                self._home_checked = True
                yield self.request(self.base_url or home_of(url), self.parse_home)
        elif gone and is_listing and page_number(url) == 1:
            self._in_doubt = True
            account.note(f"The menu links to a page that is gone: {url}")
        elif gone and is_listing and self._is_past_the_end(error):
            self._in_doubt = True
        elif isinstance(error, Forbidden) and is_product and self.urls is None:
            account.pages["skipped"] += 1
            account.note("robots.txt forbids some product pages. Their rows stay as they were.")
        else:
            self.run.missed(url, error)

    async def _follow(
        self, source: str, products: list[str], pages: list[str]
    ) -> AsyncIterator[Request]:
        self._sections.update(section_of(url, self.identity) for url in products)
        for request in self._product_requests(products):
            yield request
        robots = await robots_rules(self.crawler, source)
        for url in filter(self._is_new_listing, pages):
            if robots.allows(url):
                yield self.request(url, self.parse_listing)
            else:
                self._use_sitemap(robots.sitemaps or [f"{home_of(source)}sitemap.xml"])

    def _take_offers(self, step: dict[str, Any]) -> None:
        for url, priced in step["offers"]:
            self.catalogue.offer(url, priced=priced, is_whole=step["is_whole"])

    def _is_new_listing(self, url: str) -> bool:
        key = page_key(url)
        if key in self._listings:
            return False
        if len(self._listings) >= MAX_LISTINGS:
            self.run.account.problem(f"the store has over {MAX_LISTINGS:,} listing pages")
            return False
        self._listings.add(key)
        return True

    def _is_past_the_end(self, error: Any) -> bool:
        """Bitrix answers for a page that a listing does not have with page 1's products."""
        return bool(
            read_listing(html_of(error.response), error.response.url, self.selectors).products
        )

    def _use_sitemap(self, sitemaps: list[str]) -> None:
        self.run.account.pages["skipped"] += 1
        self.run.account.note("robots.txt forbids some listing pages, so the sitemap was used.")
        self._sitemaps = sitemaps
        self._wants_sitemap = self._in_doubt = True

    def _sitemap_requests(self, urls: Iterable[str]) -> Iterator[Request]:
        for url in filter(self._is_new_listing, urls):
            yield self.request(url, self.parse_sitemap)

    def _product_requests(self, urls: Iterable[str], **meta: Any) -> Iterator[Request]:
        for url in filter(self.catalogue.link, map(page_url, urls)):
            key = self.catalogue.page(url)
            yield self.request(url, self.parse_product, priority=1, dedup_key=key, **meta)

    def still_wanted(self, request: Request) -> bool:
        """A redirect or a canonical link may have led to a product since it was queued."""
        return request.callback != self.parse_product or not self.catalogue.is_read(request.url)

    def _up_to_max_results(self, products: list[Product]) -> Iterator[Product]:
        for product in products:
            if self._results == self.max_results:
                break
            self._results += _is_sound(product)
            yield product
        if self._results == self.max_results:
            self.run.stop(ENOUGH)


def _on_site(urls: Iterable[str], source: str) -> list[str]:
    site = site_of(source)
    return [page_url(url) for url in urls if site_of(url) == site]


def _is_sound(product: Product) -> bool:
    return product.fault() is None

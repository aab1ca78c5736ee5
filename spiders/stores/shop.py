"""What every shop's crawl does with product pages, however it finds them."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import timedelta
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.extract.selectors import Selectors
from crawlsuite.extract.urls import belongs_to, home_of, page_key, page_url
from crawlsuite.items import Product
from crawlsuite.middlewares.errors import Duplicate, Forbidden
from crawlsuite.runs import arguments
from crawlsuite.runs.run import ENOUGH, Run
from crawlsuite.runs.spider import RunSpider, html_of, is_gone, is_moved_for_good
from crawlsuite.shops.catalogue import Catalogue
from crawlsuite.shops.discovery.addresses import shop_links, worth_visiting
from crawlsuite.shops.ledger import ACCEPT, NOT_A_PRODUCT, ShopLedger
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned.fallback import read_by_selectors, rescue
from crawlsuite.shops.pinned.watch import NO_PRICE, SelectorWatch
from crawlsuite.storage.locks import store_lock

Output = Request | Product

LEAST_ON_A_SHELF = 3  # Any page may advertise a product or two.


class ShopSpider(RunSpider):
    home: str
    selectors: Selectors
    concurrency = 1
    identity: str | None = None  # A pattern for the part of a URL's path that names the product.

    store: str  # Its `crawlers.selector`.
    new_address: str | None = None  # It becomes the store's own, once it has proved good.
    resume_within = timedelta(days=1)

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
        if not isinstance(self.selectors, Selectors):
            raise UsageError(f"{self.name}: selectors must be a {Selectors.__module__}.Selectors")
        self.urls = None
        if urls is not None:
            self.urls = [arguments.address("urls", url) for url in arguments.url_list(urls)]
        self.max_results = arguments.count("max_results", max_results)
        self.force = arguments.flag("force", force)
        self.accept_shrink = arguments.flag("accept_shrink", accept_shrink)
        self.base_url = arguments.address("base_url", base_url) if base_url else None
        self.store = getattr(self, "store", self.name)
        self.lock_name = store_lock(self.store)
        if not self.max_results:
            self.make_resumable(self.base_url, self.urls)
        self.catalogue = Catalogue()
        self.watch: SelectorWatch[Response] = SelectorWatch()
        self.resumed_products: Iterable[Product] = ()
        self.in_doubt = False  # Whether a product could be on sale and in no listing that we read.
        self._results = 0
        self._home_checked = self._unlisted_checked = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        # As many again wait their turn, so that a connection never idles while a page is parsed.
        spider.suggest("CONCURRENT_REQUESTS_PER_DOMAIN", spider.concurrency)
        per_host = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        spider.suggest("CONCURRENT_REQUESTS", 2 * per_host)
        return spider

    def open_ledger(self, run: Run) -> ShopLedger:
        return ShopLedger(run)

    def prepare(self, stored_address: str, catalogue: Catalogue) -> None:
        """Take in what the database knows, and what an interrupted run had done."""
        self.address = self.base_url or stored_address
        self.catalogue = catalogue
        self.urls = self.urls and self._own_pages(self.urls)
        self.named_urls = {self.address, *map(home_of, self.urls or ())}
        self.in_doubt |= bool(self.run.done)
        for requested, step in self.run.done.items():
            if "offers" in step:
                catalogue.link(requested)
                catalogue.read(requested, *step["page"])
                self._take_offers(step)

    def _own_pages(self, urls: list[str]) -> list[str]:
        """Products are known by their paths, so another site's page could overwrite one."""
        homes = {self.address, *map(home_of, self.catalogue.known_urls() or urls[:1])}
        own = []
        for url in urls:
            if any(belongs_to(url, home) for home in homes):
                own.append(url)
            else:
                self.run.account.problem(f"not a page of {self.store}, at {self.address}", url)
        return own

    async def start(self) -> AsyncIterator[Output]:
        self.run.account.pages["skipped"] += len(self.run.done)
        for product in self.resumed_products:
            yield product
        if self.urls is None:
            yield self.request(self.address, self.parse_home)
        for request in self.product_requests(self.urls or ()):
            yield request

    def parse_home(self, response: Response) -> AsyncIterator[Output]:
        """Find the products. Given `urls`, only check that the shop is still there."""
        raise NotImplementedError

    def parse_other(self, response: Response) -> Iterator[Request]:
        """A page that might have been a product's is not."""
        self.run.account.pages["skipped"] += 1
        return iter(())

    def follow_up(self) -> Iterator[Request]:
        if self.urls is None and not (self._unlisted_checked or self.run.account.problems):
            self._unlisted_checked, unlisted = True, self.catalogue.unlisted()
            if self.in_doubt:
                yield from self.product_requests(unlisted)
            elif not self.accept_shrink:
                yield from (self.request(url, self.parse_unlisted) for url in unlisted)

    def product_requests(self, urls: Iterable[str], **meta: Any) -> Iterator[Request]:
        for url in filter(self.catalogue.link, map(page_url, urls)):
            key = self.catalogue.page(url)
            yield self.request(url, self.parse_product, priority=1, dedup_key=key, **meta)

    def still_wanted(self, request: Request) -> bool:
        """A redirect or a canonical link may have led to a product since it was queued."""
        return request.callback != self.parse_product or not self.catalogue.is_read(request.url)

    def parse_product(self, response: Response) -> Iterator[Output]:
        asked, html = response.meta["asked"], html_of(response)
        page = read_by_selectors(html, page_url(response.url), self.selectors)
        rescued = rescue(page, html)
        is_product = (rescued or page).is_product
        is_expected = not response.meta.get("is_guess") or self.catalogue.is_known(asked)
        is_sent_away = not is_product and self._is_redirected(asked, response.url)
        if (rescued or page).needs_browser and (again := self.rendered(response)):
            yield again
        elif is_sent_away and is_expected and self._is_detour(response):
            self.run.account.problem(f"a temporary redirect to no product. {ACCEPT}", asked)
        elif is_sent_away and self.in_doubt and self.urls is None:
            self.catalogue.missing(asked)  # Shops send a dropped product's visitors to its section.
            yield from self.parse_other(response)
        elif not (is_expected or is_product):
            yield from self.parse_other(response)
        else:
            unpriced = [NO_PRICE] * (page.products[0].price is None)
            self.watch.record(response, ["name", "price"], [*page.unmatched, *unpriced])
            if rescued and self._may_trust(rescued, page.unmatched):
                self.watch.rescued += 1
                page = rescued
            yield from self.take(asked, page)

    def rendered(self, response: Response) -> Request | None:
        """The same request through the browser, unless it has been there or there is none."""
        if response.meta.get("render") or not self.settings.getint("BROWSERS"):
            return None
        assert response.request
        return response.request.replace(meta=response.meta | {"render": True})

    def take(self, asked: str, page: ProductPage) -> Iterator[Product]:
        shown = page.products[0]
        identity = shown.url.partition("#")[0], page.canonical, shown.name, shown.sku
        if not page.is_product:
            if self.urls and not self.catalogue.is_known(asked):
                self.run.account.problem(NOT_A_PRODUCT, asked)
            self.catalogue.read(asked, asked)
            self.run.account.drop(NOT_A_PRODUCT)
        elif self.catalogue.read(asked, *identity):
            if lost_variants := self.catalogue.is_variant(shown.url, shown.sku):
                shown.url += f"#{shown.sku}"
            offers = [(item.url, not item.fault()) for item in page.products]
            step = {"page": identity, "offers": offers, "is_whole": not lost_variants}
            self._take_offers(step)
            if not any(map(self.catalogue.is_wild, page.products)):  # Those are stored last.
                self.run.checkpoint(asked, step, page.products)
            yield from self._up_to_max_results(page.products)

    def parse_unlisted(self, response: Response) -> None:
        page = read_by_selectors(html_of(response), response.url, self.selectors)
        is_selling = any(not p.fault() and p.availability == "InStock" for p in page.products)
        if page.is_product and is_selling and not self.catalogue.is_read(response.url):
            self.catalogue.still_selling.append(response.url)

    def on_failure(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        url, error, account = request.meta["asked"], failure.value, self.run.account
        is_product = request.callback in (self.parse_product, self.parse_unlisted)
        if is_product and is_gone(error) and (self.urls is None or self.catalogue.is_known(url)):
            self.catalogue.missing(url)
            account.note("Some pages are gone (HTTP 404 or 410).")
            if self.urls and not self._home_checked:
                # A site that is broken may answer 404 to everything.
                self._home_checked = True
                yield self.request(self.base_url or home_of(url), self.parse_home)
        elif is_product and isinstance(error, Forbidden) and self.urls is None:
            self.catalogue.link(url)
            account.pages["skipped"] += 1
            account.note("robots.txt forbids some pages. Their products stay as they were.")
        else:
            if (
                is_product
                and isinstance(error, Duplicate)
                and self._is_redirected(url, request.url)
            ):
                self.catalogue.missing(url)  # It leads to another product, which is read already.
            self.run.missed(url, error)

    def _is_redirected(self, asked: str, landed: str) -> bool:
        return self.catalogue.page(asked) != self.catalogue.page(landed)

    def _is_detour(self, response: Response) -> bool:
        """Whether a redirect may end at a login or an outage notice, rather than at the shelves."""
        if is_moved_for_good(response) or self.accept_shrink:
            return False
        asked, *hops = map(page_key, [*response.meta.get("redirect_urls", ()), response.url])
        if any(hop == page_key(self.address) or asked.startswith(f"{hop}/") for hop in hops):
            return False
        products = filter(self.catalogue.is_known, shop_links(html_of(response), response.url))
        return not worth_visiting(response.url) or len(list(products)) < LEAST_ON_A_SHELF

    def _may_trust(self, rescued: ProductPage, unmatched: set[str]) -> bool:
        """A page may simply have no price, so a newcomer counts only if the selector is broken."""
        agrees = self.catalogue.agrees_with(rescued.products[0])
        return (
            any(map(self.watch.is_broken, unmatched & {"name", "price"}))
            if agrees is None
            else agrees
        )

    def _take_offers(self, step: dict[str, Any]) -> None:
        for url, priced in step["offers"]:
            self.catalogue.offer(url, priced=priced, is_whole=step["is_whole"])

    def _up_to_max_results(self, products: list[Product]) -> Iterator[Product]:
        for product in products:
            if self._results == self.max_results:
                break
            self._results += not product.fault()
            yield product
        if self._results == self.max_results:
            self.run.stop(ENOUGH)

"""The one shop spider. It fetches what a `ShopCrawl` asks for, and yields what that finds."""

import inspect
from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import timedelta
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.extract.selectors import Selectors
from crawlsuite.extract.urls import belongs_to, home_of, page_url
from crawlsuite.items import Product
from crawlsuite.middlewares.errors import Duplicate, Forbidden
from crawlsuite.middlewares.robots import robots_rules
from crawlsuite.runs import arguments
from crawlsuite.runs.run import ENOUGH, Run
from crawlsuite.runs.spider import RunSpider, html_of, is_gone
from crawlsuite.shops import checkpoints
from crawlsuite.shops.answers import is_loop, is_not_modified, landing_of, miss_of, validator_of
from crawlsuite.shops.collector import Reading
from crawlsuite.shops.crawl import Result, ShopCrawl
from crawlsuite.shops.discovery.links import Links
from crawlsuite.shops.discovery.way import Answer, Lead
from crawlsuite.shops.discovery.ways import needs_browser, ways_for
from crawlsuite.shops.errand import read_errand
from crawlsuite.shops.frame import Frame, Reader
from crawlsuite.shops.ledger import ShopLedger, filed_as
from crawlsuite.shops.readers import Readers
from crawlsuite.shops.survey import VALIDATORS, Found
from crawlsuite.shops.visit import Visit
from crawlsuite.storage.database import unlocked
from crawlsuite.storage.locks import store_lock

Output = Request | Product

# The cookie jar of plain links, so that none can alter the session that reads prices.
GUEST = "guest"


class StoreSpider(RunSpider):
    """A store declares `name`, `home` and `selectors`, and may add `concurrency` and `identity`."""

    home: str
    selectors: Selectors
    concurrency = 1
    identity: str | None = None  # A pattern for the part of a URL's path that names the product.

    store: str  # Its `crawlers.selector`.
    keeps_address = False
    resume_within = timedelta(days=1)

    def __init__(self, *, force: str = "0", **given: Any) -> None:
        super().__init__()
        for required in ("home", "selectors"):
            if not hasattr(self, required):
                raise TypeError(f"{type(self).__name__} must declare `{required}`")
        if not isinstance(self.selectors, Selectors):
            raise UsageError(f"{self.name}: selectors must be a {Selectors.__module__}.Selectors")
        self.force, self.errand = arguments.flag("force", force), read_errand(**given)
        self.store = getattr(self, "store", self.name)
        self._take_declarations()
        self._frame, self._readers = Frame(), Readers()
        self._results = 0
        self._has_guest_session = self._is_home_asked = False

    @classmethod
    def arguments(cls) -> list[str]:
        own, errands = (inspect.signature(one).parameters for one in (cls, read_errand))
        named = (name for name, its in own.items() if its.kind is not its.VAR_KEYWORD)
        return list(dict.fromkeys([*errands, "force", *named]))

    def _take_declarations(self) -> None:
        errand = self.errand
        errand.store, errand.home, errand.identity = self.store, self.home, self.identity
        errand.keeps_address = self.keeps_address
        self.lock_name = store_lock(self.store, errand.hub_id)
        if not errand.max_results:
            self.make_resumable(errand.address, errand.urls, self.selectors, checkpoints.FORMAT)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        # As many again wait their turn, so that a connection never idles while a page is parsed.
        spider.suggest("CONCURRENT_REQUESTS_PER_DOMAIN", spider.concurrency)
        per_host = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        spider.suggest("CONCURRENT_REQUESTS", 2 * per_host)
        return spider

    def prepare(self) -> None:
        if filed := filed_as(self.store, None, self.errand.hub_id):
            self.store, self.errand.hub_id = filed
        self._take_declarations()

    def open_ledger(self, run: Run) -> ShopLedger:
        self.ledger = ShopLedger(run, self.errand)
        return self.ledger

    async def start(self) -> AsyncIterator[Output]:
        ledger, self.survey, self.urls = self.ledger, self.ledger.survey, self.errand.urls
        self.shop = ShopCrawl(self.survey, ledger.stored, ledger.watch, self._checkpoint)
        self.shop.sites.append(ledger.address)
        if self.urls:
            stored = [row.page for row in ledger.stored.rows]
            self.shop.sites += set(map(home_of, stored or self.urls[:1]))
        pages = [Lead(page_url(url), is_product=True, is_check=True) for url in self._own_pages()]
        self.named_urls = {ledger.address, *(home_of(lead.url) for lead in pages)}
        done = {asked: saved for asked, saved in self.run.done.items() if saved}
        self.run.account.pages["skipped"] += len(done)
        for asked, saved in done.items():
            for output in self._outputs(self.shop.resume(asked, checkpoints.load(saved))):
                yield output
        if self.urls is None:
            yield self.request(ledger.address, self.parse_home)
        for output in self._outputs(self.shop.frontier.admit(pages)):
            yield output

    async def parse_home(self, response: Response) -> AsyncIterator[Output]:
        visit, robots = self._visit(response), await robots_rules(self.crawler, response.url)
        ways = ways_for(visit)
        if not self._may_enter(visit):
            return
        if needs_browser(visit) and (again := self._rendered(response)):
            yield again
            return
        assert response.request
        has_cookies = "Set-Cookie" in response.headers or "Cookie" in response.request.headers
        if has_cookies and Links in ways and "browser" not in response.flags:
            self._has_guest_session = True
            yield self.request(self.ledger.address, self.parse_check, priority=9, cookiejar=GUEST)
        results = self.shop.enter(visit, ways, robots.sitemaps, robots.allows, self.errand.is_quick)
        for output in self._outputs(results):
            yield output

    def parse_check(self, response: Response) -> None:
        self.survey.is_shop_up |= not self._visit(response).says_outage

    async def parse_page(self, response: Response) -> AsyncIterator[Output]:
        lead, read = response.meta["lead"], self._reader(response)
        visit = (
            read(response.body) if lead.is_further_page else self._frame.cut(response.body, read)
        )
        await self._readers.read(visit)
        for output in self._take_page(response, self._frame.vet(visit, response.body, read)):
            yield output

    def _take_page(self, response: Response, visit: Visit) -> Iterator[Output]:
        lead = response.meta["lead"]
        if self._frame.has_failed:
            yield from map(self._request, self.shop.read_again())
        assert response.request
        if visit.best.needs_browser and (again := self._rendered(response)):
            yield again
        elif visit.best.is_product and response.meta.get("cookiejar") == GUEST:
            yield self._request(lead, cookiejar=None)
        else:
            self.survey.signal(VALIDATORS, visit.url, validator_of(response))
            yield from self._outputs(
                self.shop.read_page(lead, visit, landing_of(response.request, visit.url))
            )

    def parse_source(self, response: Response) -> Iterator[Output]:
        headers = {name.lower(): value for name, value in response.headers.to_tuple_list()}
        visit = Visit(html_of(response), response.url, self.selectors)
        answer = Answer(visit, response.body, headers)
        return self._outputs(self.shop.read_source(response.meta["lead"], answer))

    def on_failure(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        lead, error, account = request.meta.get("lead"), failure.value, self.run.account
        assert error
        if lead and lead.reader and lead.reader.miss(lead, miss_of(error)):
            return
        if lead and lead.validator and is_not_modified(error):
            self.shop.shortcut.unchanged(lead)
        elif lead and isinstance(error, Duplicate):
            account.pages["skipped"] += 1
            self.shop.withdrawn(lead, landing_of(request, request.url))
        elif lead and not lead.reader and is_gone(error):
            self.shop.gone(lead)
        elif lead and is_loop(request) and self.shop.is_unlisted(lead):
            self.shop.gone(lead)  # As Zen Cart answers for a product that is deleted.
        elif lead and isinstance(error, Forbidden) and self.urls is None:
            account.pages["skipped"] += 1
            self.shop.forbidden(lead)
        else:
            self.survey.has_gap |= not (lead and self.shop.is_known_product(lead))
            self.run.missed(request.meta["asked"], error)

    def still_wanted(self, request: Request) -> bool:
        lead = request.meta.get("lead")
        return not lead or self.shop.wants(lead, request.url)

    def follow_up(self) -> Iterator[Request]:
        if self.urls and self.survey.outcomes and not self._is_home_asked:
            self._is_home_asked = True  # A site that is broken may answer 404 to everything.
            yield self.request(self.errand.address or home_of(self.urls[0]), self.parse_check)
        yield from map(self._request, self.shop.frontier.more())

    def last_items(self) -> Iterable[Product]:
        return self._items(self.shop.collector.settle())

    def conclude(self) -> None:
        account = self.run.account
        with unlocked():
            notes = self.shop.conclude()
            causes, more_notes = self.shop.without_product(self.urls or ())
        for note in (*notes, *more_notes):
            account.note(note)
        for url, cause in causes.items():
            account.problem(cause, url)
        # A stored shop is written only now, but a new one's rows and an output cannot be recalled.
        if self.settings.getdict("FEEDS") or not self.ledger.stored.rows:
            for url in self.shop.collector.misread:
                account.problem("a page gave other values when it was read again whole", url)

    def _own_pages(self) -> Iterator[str]:
        """Products are known by their paths, so another site's page could overwrite one."""
        for url in self.urls or ():
            if self.shop.is_ours(url):
                yield url
            else:
                self.run.account.problem(
                    f"not a page of {self.store}, at {self.ledger.address}", url
                )

    def _may_enter(self, home: Visit) -> bool:
        pages = [row.page for row in self.ledger.stored.rows]
        if home.says_outage:
            self.run.account.problem("the home page says that the shop is closed for now", home.url)
        elif pages and not any(belongs_to(home.url, url) for url in (self.ledger.address, *pages)):
            advice = "If the shop has moved there, crawl it by that address"
            self.run.account.problem(f"the home page leads to another site. {advice}", home.url)
        else:
            return True
        return False

    def _outputs(self, results: Iterable[Result]) -> Iterator[Output]:
        for result in results:
            yield from (
                [self._request(result)] if isinstance(result, Lead) else self._items([result])
            )
        if self.errand.max_results and len(self.shop.collector.waiting) >= self.errand.max_results:
            yield from self.last_items()
        if self.run.is_trial:
            self.run.stop(ENOUGH)

    def _items(self, pages: Iterable[Found]) -> Iterator[Product]:
        for product in (product for found in pages for product in found.products):
            if not self.run.is_trial:
                self._results += not product.fault()
                self.run.is_trial = self._results == self.errand.max_results
                yield product

    def _request(self, lead: Lead, **meta: Any) -> Request:
        if lead.is_guess and not lead.is_product and self._has_guest_session:
            meta.setdefault("cookiejar", GUEST)
        callback = self.parse_source if lead.reader else self.parse_page
        request = self.request(
            lead.url, callback, priority=lead.priority, lead=lead, dont_keep_cookies=True, **meta
        )
        if lead.validator:
            condition, _, value = lead.validator.partition(": ")
            request.headers[condition] = value.encode("latin-1")
        return request

    def _visit(self, response: Response) -> Visit:
        use_platforms = self.settings.getbool("SHOP_PLATFORMS")
        return Visit(html_of(response), page_url(response.url), self.selectors, use_platforms)

    def _reader(self, response: Response) -> Reader:
        """Reads its body, or a part of that."""
        return lambda body: self._visit(
            response if body is response.body else response.replace(body=body)
        )

    def _rendered(self, response: Response) -> Request | None:
        """The same request through the browser, unless it has been there or there is none."""
        if response.meta.get("render") or not self.settings.getint("BROWSERS"):
            return None
        assert response.request
        return response.request.replace(meta=response.meta | {"render": True})

    def _checkpoint(self, asked: str, reading: Reading | None) -> None:
        self.run.checkpoint(asked, reading and checkpoints.dump(reading))

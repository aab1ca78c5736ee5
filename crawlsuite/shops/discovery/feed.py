"""The shop's platform may publish all its products as a feed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from crawlsuite.shops.discovery.way import Answer, Home, Lead, Miss, Step, Way
from crawlsuite.shops.survey import FEED, Finding, Survey
from crawlsuite.shops.visit import Visit

if TYPE_CHECKING:
    from crawlsuite.shops.platforms.base import Feed


def feed_of(home: Visit) -> "Feed | None":
    from crawlsuite.shops.platforms import find_feed  # Slow to import.

    return find_feed(home.html, home.url) if home.use_platforms else None


class PlatformFeed(Way):
    def __init__(self, survey: Survey, home: Home) -> None:
        super().__init__(survey, home)
        self._feed = feed_of(home.visit)
        self._asked: set[str] = set()
        self._products: set[str] = set()
        self._total = 0
        self._is_over = self._feed is None

    def leads(self) -> Iterator[Lead]:
        if self._feed and not self._asked:
            yield from self._pages([self._feed.first_url])
        elif not self._is_over:
            self._is_over = True
            if len(self._products) < self._total:
                self._fail(f"it states {self._total} products, and gave {len(self._products)}")
            if self._products and FEED not in self.survey.refusals:
                self.survey.sources.add(FEED)
                self.survey.is_feed_counted = self._total > 0
                self.notes.append("The products come from the platform's feed.")

    def read(self, lead: Lead, answer: Answer) -> Iterator[Step]:
        assert self._feed
        page = self._feed.read(lead.url, answer.body, answer.headers)
        if page is None:
            self._fail("its answer is no list of products", lead.url)
            return
        if page.fault:
            self._fail(page.fault, lead.url)
        self._total = max(self._total, page.total or 0)
        for url in (*(one.products[0].url for one in page.pages), *page.to_fetch):
            self._products.add(self.survey.mention(url.partition("#")[0], is_promise=True))
        yield from self._pages(page.more)
        yield from page.pages
        yield from (Lead(url, is_product=True) for url in page.to_fetch)

    def miss(self, lead: Lead, miss: Miss) -> bool:
        self._fail(miss.cause, lead.url)
        if not (miss.is_refusal or self._products):
            self.notes.append(f"Could not use {lead.url}: {miss.cause}.")
        return True

    def _fail(self, cause: str, *urls: str) -> None:
        """A shop need not offer a feed. One that it does offer must reach its end."""
        self.survey.refusals.setdefault(FEED, Finding(cause, urls))
        if len(self._asked) > 1 or self._total:
            self.survey.doubt(f"the platform's feed breaks off: {cause}", *urls)

    def _pages(self, urls: list[str]) -> Iterator[Lead]:
        for url in urls:
            if url not in self._asked:
                self._asked.add(url)
                yield Lead(url, self)

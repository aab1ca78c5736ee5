"""The sitemaps that robots.txt names, or else the one at the usual address."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from crawlsuite.extract.sitemaps import read_sitemap
from crawlsuite.extract.urls import belongs_to, home_of, page_url
from crawlsuite.shops.discovery.addresses import any_of, shape_of, worth_visiting
from crawlsuite.shops.discovery.way import Answer, Home, Lead, Miss, Way
from crawlsuite.shops.survey import DATES, FEED, SITEMAP, Finding, Survey

_PRODUCT_WORD = any_of("products? goods tovary?")
_GROUPING_WORD = any_of(r"cats? categor\w+ tags? brands? attributes? taxonom\w+ collections?")
_EDITORIAL_WORD = any_of("blogs? posts? news articles? images? videos? pages? authors? users tags?")


class Sitemaps(Way):
    def __init__(self, survey: Survey, home: Home) -> None:
        super().__init__(survey, home)
        self._guess = None if home.sitemaps else f"{home_of(home.visit.url)}sitemap.xml"
        self._asked: set[str] = set()
        self._is_wanted: Callable[[str], bool] = worth_visiting
        self._is_over = False

    def leads(self) -> Iterator[Lead]:
        if not self._asked:
            self._is_wanted = self.choose_pages()
            yield from self._files([self._guess] if self._guess else self.home.sitemaps)
        elif not self._is_over:
            self._is_over = True
            if self.survey.in_sitemap and SITEMAP not in self.survey.refusals:
                self.survey.sources.add(SITEMAP)

    def choose_pages(self) -> Callable[[str], bool]:
        """After a feed, a sitemap only checks it: its other pages are of no interest."""
        if FEED not in self.survey.sources:
            return worth_visiting
        shapes = {shape_of(found.url) for found in self.survey.found}
        return lambda url: shape_of(url) in shapes and worth_visiting(url)

    def read(self, lead: Lead, answer: Answer) -> Iterator[Lead]:
        sitemap = read_sitemap(answer.body, answer.visit.url)
        if sitemap is None:
            self.miss(lead, Miss("its answer is no sitemap", is_gone=False, is_refusal=True))
            return
        if sitemap.is_cut_short:
            self.survey.refusals[SITEMAP] = Finding("it breaks off", (lead.url,))
            self.survey.doubt("a sitemap breaks off", lead.url)
        sites = answer.visit.url, self.home.visit.url
        yield from self._files(u for u in sitemap.sitemaps if any(belongs_to(u, s) for s in sites))
        for url, day in sitemap.dates.items():
            self.survey.signal(DATES, url, day)
        scope = self.home.scope
        pages = [url for url in map(page_url, sitemap.pages) if self._is_wanted(url)]
        for url in pages:
            self.survey.mention(url)
        for url in filter(scope.holds, pages):
            self.survey.in_sitemap.add(self.survey.key(url))
            yield Lead(url)

    def miss(self, lead: Lead, miss: Miss) -> bool:
        self.survey.refusals.setdefault(SITEMAP, Finding(miss.cause, (lead.url,)))
        is_named = lead.url != self._guess
        if is_named:
            self.survey.unread_sitemaps.append(lead.url)
        if is_named == miss.is_refusal:
            self.notes.append(f"Could not use {lead.url}: {miss.cause}.")
        return miss.is_refusal or not is_named

    def _files(self, urls: Iterable[str]) -> Iterator[Lead]:
        urls = list(urls)
        for url in product_sitemaps([u for u in urls if not self.home.scope.is_foreign(u)] or urls):
            if url not in self._asked:
                self._asked.add(url)
                yield Lead(url, self)


def product_sitemaps(urls: Iterable[str]) -> list[str]:
    """The sitemaps named for products, else all but those named for something else."""
    words = {url: re.findall("[a-z]+", "?".join(urlsplit(url)[2:4]).lower()) for url in urls}

    def named(kind: re.Pattern[str]) -> set[str]:
        return {url for url in words if any(map(kind.fullmatch, words[url]))}

    editorial = named(_EDITORIAL_WORD)
    chosen = named(_PRODUCT_WORD) - named(_GROUPING_WORD) or words.keys() - editorial or words
    return [url for url in words if url in chosen]

"""What a platform's file provides, and the paging that all feeds share."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.url import url_query_parameter

from crawlsuite.extract.json_values import Thing, objects, plain_text
from crawlsuite.extract.markup import Document, absolute_url, text_of
from crawlsuite.items import Availability, Product
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.sizes import read_size, with_size
from crawlsuite.shops.variants import Lineup, expand


@dataclass(slots=True)
class FeedPage:
    pages: list[ProductPage] = field(default_factory=list)  # Products, each with all its variants.
    to_fetch: list[str] = field(default_factory=list)  # Product pages that the feed cannot price.
    more: list[str] = field(default_factory=list)  # The feed has ended when none is left to read.
    total: int | None = None  # How many products the shop says it has.
    fault: str | None = None  # Why the feed cannot be whole.

    def add(self, url: str, lineup: Lineup | None) -> None:
        if lineup is None:
            self.to_fetch.append(url)
            return
        images = (absolute_url(url, source) for source in lineup.images)
        whole = Product(
            url=url,
            name=lineup.name,
            currency=lineup.currency,
            category=lineup.category,
            description=lineup.description,
            images=list(dict.fromkeys(filter(None, images))),
        )
        whole = with_size(whole, read_size(lineup.name))
        self.pages.append(ProductPage(expand(whole, lineup), set(), canonical=url, is_product=True))


class Feed(ABC):
    """A platform's public list of products, for one crawl: it remembers the pages it has read."""

    sign: ClassVar[re.Pattern[str]]  # What gives the platform away in a home page.

    def __init__(self, html: str, url: str) -> None:
        self.address = self.locate(html, url)
        self.first_url = self.page_url(1)
        self.listed: set[str] = set()

    def page_url(self, number: int) -> str:
        return f"{self.address}&page={number}"

    def read(self, url: str, body: bytes, headers: Mapping[str, str]) -> FeedPage | None:
        """None when the body is not this feed, so that no part of one passes for the whole."""
        try:
            entries = self.entries(json.loads(body, strict=False))
        except (ValueError, RecursionError):
            return None
        if not isinstance(entries, list) or entries != objects(entries):
            return None
        return self.read_entries(url, entries, headers)

    def read_entries(
        self, url: str, entries: list[Thing], headers: Mapping[str, str]
    ) -> FeedPage | None:
        page, products = FeedPage(), {}
        for entry in entries:
            if not (product_url := self.product_url(entry)):
                return None
            products[product_url] = entry
        if not self.listed.isdisjoint(products):  # What it repeats has pushed others out.
            page.fault = f"page {page_number(url)} of the feed repeats products of an earlier one"
        new = {address: entry for address, entry in products.items() if address not in self.listed}
        if new:  # A short page is not the last: a shop may cap the size of a page.
            page.more.append(self.page_url(page_number(url) + 1))
        self.listed.update(new)
        for product_url, entry in new.items():
            self.take(page, product_url, entry)
        return page

    @abstractmethod
    def locate(self, html: str, url: str) -> str:
        """The feed's address, from the home page. It has a query, which lacks the page number."""

    @abstractmethod
    def entries(self, data: object) -> object:
        """Where the list of products should be."""

    @abstractmethod
    def product_url(self, entry: Thing) -> str | None:
        """The product's page, if it is on the shop's site."""

    @abstractmethod
    def take(self, page: FeedPage, url: str, entry: Thing) -> None:
        """Add the product to the page."""


@dataclass(frozen=True, slots=True)
class Platform:
    claims: Callable[[Document], Iterable[Lineup]]  # Asked of every page of every shop.
    feed: type[Feed] | None = None


def page_number(url: str) -> int:
    number = url_query_parameter(url, "page") or ""
    return int(number) if number.isdecimal() else 1


def stock(is_available: object, *, is_back_order: object = False) -> Availability | None:
    if not isinstance(is_available, int):
        return None
    if not is_available:
        return "OutOfStock"
    return "PreOrder" if is_back_order else "InStock"


def html_text(value: object) -> str | None:
    html = plain_text(value)
    return html and text_of(LexborHTMLParser(html).body)


def forms_with(page: Document, name: str) -> Iterator[LexborNode]:
    return (form for form in page.tree.tags("form") if name in form.attrs)

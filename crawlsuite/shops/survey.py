"""What one crawl saw of a shop. It holds observations only: the judge draws the conclusions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import NamedTuple

from crawlsuite.extract.urls import page_key
from crawlsuite.items import Product
from crawlsuite.shops.discovery.addresses import ListingName, Place
from crawlsuite.shops.page import Card

FEED, SITEMAP, LISTINGS = "feed", "sitemap", "set of listings"
CARDS, DATES, VALIDATORS = "cards", "sitemap dates", "answers to conditional requests"


class Outcome(Enum):
    """What an address gave in place of a product."""

    GONE = auto()  # A 404, or a redirect to the shelves.
    OTHER_PAGE = auto()
    NOTICE = auto()  # Served as 200, in place of whatever belongs there.


@dataclass(eq=False, slots=True)
class Found:
    """One product's page, with all its variants."""

    url: str
    products: list[Product]
    canonical: str | None = None
    addresses: set[str] = field(default_factory=set)  # The key of each that leads to it.
    needs_login: bool = False  # For its price.
    confirmed_by: str | None = None  # The signal that stood in for reading it.
    card_price: float | None = None
    is_partial: bool = False  # Some of its variants did not come through the pipelines.


class ListingPage(NamedTuple):
    url: str
    products: frozenset[str]
    stated_count: int | None = None
    is_gone: bool = False


@dataclass(eq=False)
class Listing:
    pages: dict[Place, ListingPage] = field(default_factory=dict)
    contents: set[frozenset[str]] = field(default_factory=set)
    last: int = 0  # The highest page that its pager shows by number.
    needs_script: bool = False  # It has a "load more" button with no address.

    # These are for when the crawl is over.
    @cached_property
    def products(self) -> set[str]:
        return set().union(*(page.products for page in self.pages.values()))

    @cached_property
    def stated(self) -> int:
        return max((page.stated_count or 0 for page in self.pages.values()), default=0)

    @property
    def size(self) -> int:
        """How many products it would show if all were well."""
        return self.stated or sum(len(page.products) for page in self.pages.values())


class Finding(NamedTuple):
    text: str
    urls: tuple[str, ...] = ()


class Survey:
    """Addresses are held by their `key`, which is the same for every spelling of one."""

    def __init__(self, identity: str | None = None, *, is_whole_shop: bool = True) -> None:
        self.key = cache(partial(page_key, identity=identity))
        self.is_whole_shop = is_whole_shop  # Not a trial, nor a list of pages.
        self.is_finished = self.is_resumed = False
        self.is_shop_up = False  # Its home page has answered.

        self.found: list[Found] = []
        self.at: dict[str, Found] = {}
        self.outcomes: dict[str, tuple[Outcome, str]] = {}  # With the address itself.
        self.redirects: dict[str, str] = {}
        self.detours: list[str] = []  # Products' addresses that lead, for now, to no shelf.
        self._retracted: set[str] = set()  # The URLs of products that were found, and taken back.

        self.listed: set[str] = set()  # All that the shop links to, or names in a feed or sitemap.
        self.spellings: set[str] = set()  # The same, as the shop writes them.
        self.promised: set[str] = set()  # Those that it says are products on sale.
        self.in_sitemap: set[str] = set()
        self.listings: dict[ListingName, Listing] = defaultdict(Listing)
        self.forbidden_listings: list[str] = []  # By robots.txt.
        self.forbidden_products: list[str] = []

        # For each cheap signal, what it says of each address.
        self.signals: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.sources: set[str] = set()  # Those of the three above that have served it whole.
        self.is_feed_counted = False  # It states a total, and gave as many.
        self.refusals: dict[str, Finding] = {}  # Why one was not.
        self.unread_sitemaps: list[str] = []  # Named by the shop, and not to be had.
        self.doubts: list[Finding] = []  # Other signs that products may have been passed over.
        self.has_gap = False  # A page that may have listed products was not read.

    def mention(self, url: str, *, is_promise: bool = False) -> str:
        """The shop leads to this address. Returns its key."""
        key = self.key(url)
        self.listed.add(key)
        self.spellings.add(url)
        if is_promise:
            self.promised.add(key)
        return key

    def signal(self, name: str, url: str, value: str | None) -> None:
        if value:
            self.signals[name][self.key(url)].add(value)

    def hear_cards(self, cards: Iterable[Card]) -> None:
        for card in cards:
            if card.is_main and card.price:
                self.signal(CARDS, card.url, f"{float(card.price)} {card.availability} {card.name}")

    def add(self, found: Found) -> None:
        self.found.append(found)
        self.lead(found.url, found)

    def lead(self, url: str, found: Found) -> None:
        """The address is one of that product's."""
        key = self.key(url)
        found.addresses.add(key)
        self.at[key] = found

    def retract(self, keys: set[str]) -> dict[str, Found]:
        """Forget what was read at these addresses. Returns the products that were found there."""
        dropped = {key: found for found in self.found if (key := self.key(found.url)) in keys}
        self.found = [found for found in self.found if self.key(found.url) not in keys]
        self._retracted.update(one.url for found in dropped.values() for one in found.products)
        for key in keys & self.at.keys():
            self.at.pop(key).addresses.discard(key)
        return dropped

    def record(self, url: str, outcome: Outcome) -> None:
        self.outcomes[self.key(url)] = outcome, url

    def outcome(self, key: str) -> Outcome | None:
        return self.outcomes[key][0] if key in self.outcomes else None

    def doubt(self, text: str, *urls: str) -> None:
        self.doubts.append(Finding(text, urls))

    def reached(self, key: str) -> Found | None:
        """The product that an address leads to, directly or by a redirect."""
        return self.at.get(key) or self.at.get(self.redirects.get(key, key))

    def is_sitemap_ahead(self) -> bool:
        """Whether the sitemap names every product that the listings have shown."""
        pages = filter(None, map(self.at.get, self.promised - self.in_sitemap))
        is_lacking = any(self.in_sitemap.isdisjoint(found.addresses) for found in pages)
        return SITEMAP in self.sources and not is_lacking

    def keep_only(self, passed: dict[str, Product]) -> None:
        """Take the products as the pipelines have left them. One that they dropped was not seen."""
        left = dict(passed)
        for found in (found for found in self.found if not found.confirmed_by):
            products = (left.pop(p.url, p if p.fault() else None) for p in found.products)
            kept = list(filter(None, products))
            found.products, found.is_partial = kept, len(kept) < len(found.products)
        self.has_gap |= any(found.is_partial for found in self.found)
        self.found = [found for found in self.found if found.products]
        remaining = set(self.found)
        self.at = {key: found for key, found in self.at.items() if found in remaining}
        for url in self._retracted:
            left.pop(url, None)
        for url, product in left.items():  # A pipeline has given it another address.
            if found_there := self.at.get(self.key(url)):
                found_there.products.append(product)
            else:
                self.add(Found(url.partition("#")[0], [product], is_partial=True))

"""What one crawl has learnt about a store's products, and so which of the stored ones are gone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from math import inf
from typing import NamedTuple

from crawlsuite.extract.urls import page_key
from crawlsuite.items import Product

MAX_SHRINK = 0.3  # Losing more of the catalogue than this at once needs a person's word,
SMALL_LOSS = 2  # unless it is no more products than this and some remain.
LEAST_LIKENESS, MAX_PRICE_RATIO = 0.7, 1.5  # For values that no selector vouches for.
WILD_PRICE_RATIO = 5  # When most prices move by this much, they were misread.
MAX_DELISTED = 10, 0.1  # More unlisted pages than this still selling point to a broken listing.


class Known(NamedTuple):
    """A product that an earlier crawl stored. Its key is its page's, with `#sku` for a variant."""

    key: str
    url: str
    status: str
    name: str = ""
    sku: str | None = None
    price: float = 0


@dataclass
class Verdict:
    on_sale: int = 0  # Before this crawl.
    gone: list[str] = field(default_factory=list)
    unpriced: list[str] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # The new key of each.
    lost: int = 0  # Of those on sale, now gone or unpriced.

    @property
    def shrank(self) -> bool:
        allowed = max(MAX_SHRINK * self.on_sale, min(SMALL_LOSS, self.on_sale - 1))
        return self.lost > allowed and self.on_sale > 1


class Catalogue:
    def __init__(self, known: Iterable[Known] = (), identity: str | None = None) -> None:
        self._identity = identity
        self._known = list(known)
        self._aliases: dict[str, str] = {}
        for product in self._known:
            page, key = product.key.partition("#")[0], page_key(product.url, identity)
            self._aliases[page] = self._aliases[key] = page
            if twin := _twin(key, product.name, product.sku):
                self._aliases[twin] = page
        self._variants = {product.key for product in self._known if "#" in product.key}
        self._unlinked = {product.url.partition("#")[0] for product in self._known}
        self._linked: set[str] = set()
        self._missing: set[str] = set()
        self._read: dict[str, str] = {}  # The address that each page was read at.
        self._offered: dict[str, bool] = {}  # Whether each product on those pages has a price.
        self._whole_pages: set[str] = set()  # Those that read well enough to show a variant gone.
        self._newcomers: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        self.still_selling: list[str] = []  # Unlisted pages that offer their product even so.

    def page(self, url: str) -> str:
        key = page_key(url, self._identity)
        return self._aliases.get(key, key)

    def key(self, url: str) -> str:
        _, mark, variant = url.partition("#")
        return f"{self.page(url)}{mark}{variant}"

    def link(self, url: str) -> bool:
        """The store lists this product page. True the first time, under any of its addresses."""
        self._unlinked.discard(url)
        page = self.page(url)
        is_new = page not in self._linked
        self._linked.add(page)
        return is_new

    def is_known(self, url: str) -> bool:
        return page_key(url, self._identity) in self._aliases

    def missing(self, url: str) -> None:
        self._missing.add(self.page(url))

    def read(
        self,
        requested: str,
        url: str,
        canonical: str | None = None,
        name: str | None = None,
        sku: str | None = None,
    ) -> bool:
        """A request led to the product page at `url`. False if that was read already."""
        asked, found = (page_key(address, self._identity) for address in (requested, url))
        named = page_key(canonical, self._identity) if canonical else found
        # Shops point many pages at one section or at the home page, so trust only the same slug.
        if named.rpartition("/")[2] != found.rpartition("/")[2]:
            named = found
        twin = _twin(found, name, sku) or found
        is_same = asked == found or self._could_be(self._aliases.get(asked), name, sku)
        spellings = found, named, twin, asked if is_same else found
        page = next(filter(None, map(self._aliases.get, spellings)), named)
        self._aliases.setdefault(twin, page)
        self._aliases[found] = page
        if self._aliases.setdefault(asked, page) != page:
            self._missing.add(self._aliases[asked])  # It now redirects to another product.
        self._aliases.setdefault(named, page)
        self._unlinked.discard(url)
        self._linked.add(page)
        is_new = page not in self._read
        self._read.setdefault(page, url)
        return is_new

    def _could_be(self, page: str | None, name: str | None, sku: str | None) -> bool:
        """Whether a redirect has moved what is stored of a page, rather than offered a stand-in."""
        stored = self._by_page.get(page or "", [])
        if not (stored and name) or any(
            (sku and sku == one.sku) or name == one.name for one in stored
        ):
            return True
        return any(not (sku and one.sku) and _is_alike(one.name, name) for one in stored)

    def is_variant(self, url: str, sku: str | None) -> bool:
        """Whether a page that shows no variants is showing one of those that it used to."""
        return f"{self.key(url)}#{sku}" in self._variants

    def offer(self, url: str, *, priced: bool, is_whole: bool = True) -> None:
        """A page that was read holds this product or variant."""
        key = self.key(url)
        self._offered[key] = priced
        if priced and is_whole:
            self._whole_pages.add(key.partition("#")[0])

    def meet(self, key: str, product: Product) -> None:
        """A product has been stored. If it is new, it may be a gone one at another address."""
        if product.sku and self._known and key not in self._by_key:
            self._newcomers[product.name, product.sku].add(key)

    def is_read(self, url: str) -> bool:
        return self.page(url) in self._read

    def read_urls(self) -> Collection[str]:
        return self._read.values()

    def known_urls(self) -> list[str]:
        return [product.url for product in self._known]

    def agrees_with(self, product: Product) -> bool | None:
        """Whether a doubtful reading fits what is stored of that product. None if nothing is."""
        known = self._by_key.get(self.key(product.url))
        if known is None:
            return None
        is_near = _price_move(known, product) <= MAX_PRICE_RATIO
        return is_near and _is_alike(known.name, product.name or "")

    def is_wild(self, product: Product) -> bool:
        """Whether its price is so far from the stored one that it may have been misread."""
        known = self._by_key.get(self.key(product.url)) if self._known and product.price else None
        return bool(known and _price_move(known, product) >= WILD_PRICE_RATIO)

    @property
    def has_variants(self) -> bool:
        return bool(self._variants)

    @cached_property
    def _by_page(self) -> dict[str, list[Known]]:
        pages = defaultdict(list)
        for product in self._known:
            pages[product.key.partition("#")[0]].append(product)
        return pages

    @cached_property
    def _by_key(self) -> dict[str, Known]:
        return {product.key: product for product in self._known}

    def priced(self) -> list[str]:
        return [key for key, priced in self._offered.items() if priced]

    def unlisted(self) -> list[str]:
        """The pages of stored products that the crawl has not come across."""
        pages = {
            product.key.partition("#")[0]: product.url.partition("#")[0]
            for product in self._known
            if product.status != "gone"
        }
        return [url for page, url in pages.items() if page not in self._linked]

    @property
    def listings_look_broken(self) -> bool:
        most, share = MAX_DELISTED
        return len(self.still_selling) > max(SMALL_LOSS, min(most, share * len(self._known)))

    def verdict(self, *, whole_store: bool) -> Verdict:
        """Only for a crawl that got every page that it asked for."""
        verdict = Verdict()
        namesakes = Counter((product.name, product.sku) for product in self._known)
        for key, url, status, name, sku, _ in self._known:
            if status == "gone":
                continue
            page, mark, variant = key.partition("#")
            verdict.on_sale += status == "listed"
            if self._offered.get(key):
                if whole_store and url.partition("#")[0] in self._unlinked:
                    verdict.moved[key] = f"{self._read[page]}{mark}{variant}"
                continue
            if page in self._read:
                dropped = key not in self._offered and page in self._whole_pages
                (verdict.gone if dropped else verdict.unpriced).append(key)
            elif page in self._missing or (whole_store and page not in self._linked):
                heirs = self._newcomers.get((name, sku or ""), set())
                if len(heirs) == namesakes[name, sku] == 1:
                    [verdict.renamed[key]] = heirs
                    continue
                verdict.gone.append(key)
            else:
                continue
            verdict.lost += status == "listed"
        return verdict


def _is_alike(stored: str, read: str) -> bool:
    stored, read = stored.casefold(), read.casefold()
    return stored in read or SequenceMatcher(None, stored, read).ratio() >= LEAST_LIKENESS


def _price_move(known: Known, product: Product) -> float:
    """By what factor, up or down."""
    low, high = sorted((known.price, product.price or 0))
    return high / low if low else inf if known.price else 1


def _twin(key: str, name: str | None, sku: str | None) -> str | None:
    """Pages with one slug, name and SKU are one product, filed under several sections."""
    return f"{key.rpartition('/')[2]}\n{name}\n{sku}" if sku else None

"""Turns the pages that a crawl visits into products, each once, and records the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from crawlsuite.items import Product
from crawlsuite.shops.consensus import Consensus
from crawlsuite.shops.discovery.addresses import shape_of
from crawlsuite.shops.discovery.duplicates import Duplicates
from crawlsuite.shops.identity.twins import Twins
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned.watch import SelectorWatch
from crawlsuite.shops.rows import GONE, Stored
from crawlsuite.shops.survey import Found, Outcome, Survey
from crawlsuite.shops.visit import Visit

_LEAST_LIKENESS, _MAX_PRICE_RATIO = 0.7, 1.5  # For values that no selector vouches for.


class Reading(NamedTuple):
    """A page that is a product's, or may be. It is all that a resumed crawl needs of it."""

    url: str
    page: ProductPage
    needs_login: bool = False
    is_rescued: bool = False  # The general reader stood in for a selector.
    is_cut: bool = False  # It was read without the shop's frame.


class Collector:
    def __init__(self, survey: Survey, stored: Stored, watch: SelectorWatch) -> None:
        self._survey, self._watch = survey, watch
        self._stored = {
            survey.key(r.page): r.product for r in reversed(stored.rows) if r.status != GONE
        }
        self.consensus = Consensus(survey.key)
        self.duplicates = Duplicates(survey.key)
        self._twins = Twins(survey.key)
        self.waiting: dict[Found, Reading] = {}  # For what the rest of the shop will say.
        self._waiting_at: dict[str, Found] = {}
        self._read: set[str] = set()
        self._blank: dict[str, tuple[int, bool]] = {}  # Each page's text, and if it has no links.
        self._cut: dict[str, int] = {}  # The digest of what each page gave without its frame.
        self._retracted: dict[str, Found] = {}
        self.misread: dict[str, int] = {}  # Digests that no whole page has borne out.

    def has_read(self, url: str) -> bool:
        return self._survey.key(url) in self._read

    def skip(self, url: str) -> None:
        """The address needs no reading."""
        self._read.add(self._survey.key(url))

    def is_stored(self, url: str) -> bool:
        return self._survey.key(url) in self._stored

    def read(self, visit: Visit, *, is_expected: bool) -> Reading | None:
        """None if the page is plainly no product's."""
        page, url = visit.best, visit.url
        if page.is_product or is_expected:
            self._watch.record_product(visit)
        is_unpriced = not page.products[0].price
        if not (page.is_product or page.cards) and visit.html:
            self._blank[url] = hash(visit.text), not visit.document.select("a[href]")
        if (
            is_unpriced
            and (visit.says_outage or visit.says_not_found)
            and not self._is_named(visit)
        ):
            self._survey.record(url, Outcome.NOTICE if visit.says_outage else Outcome.GONE)
        elif page.is_product or not page.is_kind_sure:
            needs_login = is_unpriced and visit.wants_login_for_price
            return Reading(url, page, needs_login, bool(visit.rescued), bool(visit.whole))
        else:
            self.consensus.hear(url, page)
            self._survey.record(url, Outcome.OTHER_PAGE)
        self.duplicates.learn(url, None)
        self.skip(url)
        return None

    def take(self, reading: Reading) -> Iterator[Found]:
        """Yields the product, unless it is known already or must wait."""
        url, page = reading.url, reading.page
        self.skip(url)
        self.consensus.hear(url, page)
        found = self._retracted.pop(self._survey.key(url), None) or Found(url, [])
        found.products, found.canonical = page.products, page.canonical
        found.needs_login = reading.needs_login
        if page.is_product and self._is_twin(found):
            return
        if page.is_product and not reading.is_rescued and self.consensus.is_settled(url, page):
            if reading.is_cut:
                self._cut[url] = _digest(found)
            yield from self._keep(found)
        else:
            self.waiting[found], self._waiting_at[self._survey.key(url)] = reading, found

    def retract(self, urls: Iterable[str]) -> None:
        """These pages were read without their frame, and are to be read again."""
        keys = set(map(self._survey.key, urls))
        self._read -= keys
        self._retracted = self._survey.retract(keys)
        self.misread = self._cut

    def so_far(self, key: str) -> Found | None:
        """The product at an address, as it would be settled if the crawl ended now."""
        found = self._waiting_at.get(key)
        if found and (reading := self.waiting.get(found)):
            return Found(found.url, self.consensus.settle(found.url, reading.page).products)
        return self._survey.at.get(key)

    def settle(self) -> Iterator[Found]:
        """The pages that have waited, read in the light of all the others."""
        waiting, self.waiting = self.waiting, {}
        for found, reading in waiting.items():
            page = self.consensus.settle(found.url, reading.page)
            found.products = page.products
            if reading.is_rescued and self._may_trust(page):
                self._watch.rescued += 1
            elif reading.is_rescued:
                for product in found.products:
                    product.price = None
            if not page.is_product:
                self._survey.record(found.url, Outcome.OTHER_PAGE)
            elif reading.page.is_product or not self._is_twin(found):
                yield from self._keep(found)

    def conclude(self) -> None:
        """Tell a notice that stands in for products from a page that has nothing to sell."""
        survey = self._survey
        for found in survey.found:
            found.card_price = card.price if (card := self.consensus.card(found.url)) else None
            self._check_cards(found)
        listing_shapes = {
            shape_of(page.url) for one in survey.listings.values() for page in one.pages.values()
        }
        product_shapes = {shape_of(found.url) for found in survey.found}
        times = Counter(text for text, _ in self._blank.values())
        for url, (text, has_no_links) in self._blank.items():
            shape = shape_of(url)
            is_due = self.is_stored(url) or (shape in product_shapes and not shape.is_flat)
            is_bare = has_no_links and (is_due or shape in listing_shapes)
            is_repeated = times[text] > 2 and (is_due or shape in product_shapes)
            is_dropped = survey.is_whole_shop and survey.key(url) not in survey.listed
            if is_bare or (is_repeated and not is_dropped):
                survey.record(url, Outcome.NOTICE)

    def _keep(self, found: Found) -> Iterator[Found]:
        self._survey.add(found)
        if found.url in self.misread and self.misread[found.url] == _digest(found):
            del self.misread[found.url]  # It has been yielded already, just as it is.
        else:
            yield found

    def _check_cards(self, found: Found) -> None:
        """Where several addresses show one product, their cards should not tell of several."""
        cards = list(filter(None, map(self.consensus.card_at, found.addresses)))
        prices, name = {p.price for p in found.products}, (found.products[0].name or "").casefold()
        for card in cards if len(cards) > 1 else ():
            title = (card.name or "").casefold().rstrip(".… ")
            if card.price and card.price not in prices and title not in name and name not in title:
                self._survey.doubt("a page shows another product than its card", card.url)

    def _is_named(self, visit: Visit) -> bool:
        """A book may well be called "Not Found"."""
        return (
            visit.page.is_product and visit.page.is_kind_sure and bool(visit.page.products[0].sku)
        )

    def _is_twin(self, found: Found) -> bool:
        first = self._twins.first_of(found)
        self.duplicates.learn(found.url, first)
        if first is not found:
            self._survey.lead(found.url, first)
        return first is not found

    def _may_trust(self, rescued: ProductPage) -> bool:
        """A page may simply have no price, so a newcomer counts only if the selector is broken."""
        shown = rescued.products[0]
        if stored := self._stored.get(self._survey.key(shown.url)):
            return _agree(stored, shown)
        return any(map(self._watch.is_broken, rescued.unmatched & {"name", "price"}))


def _digest(found: Found) -> int:
    """Pipelines may alter the products themselves."""
    return hash(repr(found.products))


def _agree(stored: Product, read: Product) -> bool:
    low, high = sorted((stored.price or 0, read.price or 0))
    old, new = (stored.name or "").casefold(), (read.name or "").casefold()
    is_alike = old in new or SequenceMatcher(None, old, new).ratio() >= _LEAST_LIKENESS
    return is_alike and high <= _MAX_PRICE_RATIO * low

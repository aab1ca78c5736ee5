"""Whether a page is a product's: the first rule that fits decides, and says if it is sure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.cards import Listing, in_side_box
from crawlsuite.shops.reading.price import Sum
from crawlsuite.shops.reading.product import Reading
from crawlsuite.shops.reading.view import View, names_of

_TAG_WORDS = 6  # A sum in a longer piece is a story's, not a price tag.
_PLAIN_SCORE = 1.5
_UNDER_TITLE = 3  # Pieces of text.
_LIST_SIZE = 3
_STORY_TYPE = re.compile(r"Article|BlogPosting|DiscussionForumPosting")
_LIST_TYPE = re.compile(r"CollectionPage|SearchResultsPage|OfferCatalog")


class Kind(Enum):
    PRODUCT = "product"
    LIKELY_PRODUCT = "likely product"
    LIKELY_OTHER = "likely other"
    OTHER = "other"

    @property
    def is_product(self) -> bool:
        return self in (Kind.PRODUCT, Kind.LIKELY_PRODUCT)

    @property
    def is_sure(self) -> bool:
        return self in (Kind.PRODUCT, Kind.OTHER)


@dataclass(frozen=True, slots=True)
class Signs:
    """What a page shows of itself, outside its cards."""

    is_declared: bool  # Markup describes one product, by the page's name.
    is_typed: bool  # OpenGraph calls it a product.
    has_price: bool  # Or what stands in for one.
    is_price_plain: bool  # It looks like a price tag, and is near the title.
    has_button: bool
    has_stock: bool
    has_code: bool
    is_story: bool
    is_called_list: bool
    cards_lead: bool  # Its list of cards comes before any offer of its own.
    price_leads: bool  # Its price comes right under the title.
    is_list: bool
    is_named_by_a_card: bool


def kind_of(reading: Reading, listing: Listing, count: int | None) -> Kind:
    name = (reading.shown.name or "").lower()
    if _is_home(reading) or words.CART_TITLE.fullmatch(name):
        return Kind.OTHER
    if not name:
        return Kind.LIKELY_OTHER
    signs = signs_of(reading, listing, count)
    if list_words.SERVICE_TITLE.fullmatch(name) and not signs.is_declared:
        return Kind.LIKELY_OTHER if signs.has_price and signs.has_button else Kind.OTHER
    if _is_about_a_product(name, reading.shown.url):
        return Kind.LIKELY_OTHER
    return _judge(signs)


def _judge(page: Signs) -> Kind:
    is_marked = page.is_declared or page.is_typed
    is_sold = page.has_price and page.has_button
    shown = page.has_price + page.has_button + page.has_code + page.has_stock
    is_identified = page.is_price_plain and (page.has_code or (is_marked and page.has_button))
    if page.is_list and page.is_called_list:
        if is_identified and is_marked:
            return Kind.LIKELY_PRODUCT
        return Kind.LIKELY_OTHER if is_marked or is_sold else Kind.OTHER
    if page.is_list and page.cards_lead:
        if is_identified or page.has_code:
            return Kind.LIKELY_PRODUCT
        is_doubtful = is_marked or page.has_price or page.has_button or page.is_named_by_a_card
        return Kind.LIKELY_OTHER if is_doubtful else Kind.OTHER
    if page.is_called_list and not (is_sold or page.is_declared):
        return Kind.LIKELY_OTHER
    if page.is_story and not page.is_declared:
        return Kind.LIKELY_PRODUCT if is_sold else Kind.LIKELY_OTHER if shown else Kind.OTHER
    if page.is_list:  # Its cards follow an offer: a product's related row, or a list's filters.
        if is_sold and is_marked:
            return Kind.PRODUCT
        is_likely = is_sold or page.price_leads or (page.has_price and (is_marked or page.has_code))
        return Kind.LIKELY_PRODUCT if is_likely else Kind.LIKELY_OTHER
    if (is_sold and page.is_price_plain) or (page.is_declared and (is_sold or shown >= 2)):
        return Kind.PRODUCT
    is_likely = is_marked or page.is_price_plain or page.has_button or page.has_code or shown >= 2
    return Kind.LIKELY_PRODUCT if is_likely else Kind.LIKELY_OTHER


def signs_of(reading: Reading, listing: Listing, count: int | None) -> Signs:
    view = reading.view
    og_type = reading.tags.get("og:type", "").lower()
    types = " ".join(str(thing.get("@type")) for thing in reading.things)

    def is_own(index: int) -> bool:
        node = view.nodes[index]
        return not (listing.holds(node) or in_side_box(view, node))

    def first(*patterns: re.Pattern[str]) -> int | None:
        for n in view.around(10, 300):
            piece = view.pieces[n].lower()
            if (
                n != view.at
                and len(piece) < 40
                and any(one.search(piece) for one in patterns)
                and is_own(n)
            ):
                return n
        return None

    tag = next((one for one in _tags(reading) if is_own(one.index or 0)), None)
    place = tag.index if tag else first(list_words.NO_PRICE)
    is_plain = tag.score > _PLAIN_SCORE if tag else place is not None
    button = first(words.BUY)
    has_control = any(
        not (listing.holds(node) or in_side_box(view, node)) for node in _cart_controls(view)
    )
    card = next((n for n in view.around(0, 500) if listing.lists(view.nodes[n])), None)
    offers = [n for n in (place, button) if n is not None]
    return Signs(
        is_declared=any(claim.price or claim.sku for claim in reading.claims),
        is_typed="product" in og_type and "group" not in og_type,
        has_price=place is not None,
        is_price_plain=is_plain,
        has_button=button is not None or has_control,
        has_stock=reading.shown.availability == "OutOfStock",
        has_code=reading.sources["sku"] == "label on the page",
        is_story=og_type == "article" or bool(_STORY_TYPE.search(types)),
        is_called_list=count is not None or bool(_LIST_TYPE.search(types)),
        cards_lead=card is not None and all(card < n for n in offers),
        price_leads=is_plain and 0 < (place or 0) - view.at <= _UNDER_TITLE,
        is_list=listing.size >= _LIST_SIZE or (listing.size > 0 and bool(count or not offers)),
        is_named_by_a_card=bool(view.title and listing.holds(view.title)),
    )


def _tags(reading: Reading) -> Iterator[Sum]:
    """The chosen price, then the other sums that look like one. Never a sum in the title."""
    view = reading.view
    plain = (one for one in reading.sums if one.score > _PLAIN_SCORE and not one.is_old)
    for one in (reading.price, *plain):
        index = one.index
        if index is None or len(view.pieces[index].split()) > _TAG_WORDS:
            continue
        if view.pieces[index] != view.name:
            yield one


def _cart_controls(view: View) -> Iterator[LexborNode]:
    """Buttons that tell what they do by their attributes, as pictures and icons must."""
    for node in view.page.select("button, input[type=submit], input[type=image], form")[:300]:
        told = [attribute(node, name) for name in ("value", "alt", "name", "action")]
        text = " ".join([*told, names_of(node)]).lower()
        if list_words.CART_CONTROL.search(text) or words.BUY.search(text):
            yield node


def _is_about_a_product(name: str, url: str) -> bool:
    """Its reviews and its forms repeat a product's name, price and button."""
    return bool(
        list_words.ABOUT_A_PRODUCT_TITLE.match(name)
        or list_words.ABOUT_A_PRODUCT_URL.search(url.lower())
    )


def _is_home(reading: Reading) -> bool:
    """A shop of one product may sell it on its home page, which then shows few sums."""
    urls = [reading.shown.url, *reading.addresses]
    is_root = all(re.fullmatch(r"https?://[^/?]+/?(?:index\.\w+)?", url) for url in urls)
    return is_root and bool(reading.addresses or len(reading.sums) > 3)

"""Whether a page is a product's: the first rule that fits decides, and says if it is sure."""

import re
from enum import Enum

from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.cards import Listing
from crawlsuite.shops.reading.product import Reading
from crawlsuite.shops.reading.signs import Signs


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


def kind_of(reading: Reading, page: Signs) -> Kind:
    name = (reading.shown.name or "").lower()
    if words.CART_TITLE.fullmatch(name):
        return Kind.OTHER
    if _is_home(reading):
        return _other(is_sure=not (page.is_declared and page.is_sold))
    if not name or _is_about_a_product(name, reading.shown.url):
        return Kind.LIKELY_OTHER
    if list_words.SERVICE_TITLE.fullmatch(name) and not page.is_declared:
        return Kind.LIKELY_PRODUCT if page.is_sold else _other(is_sure=not page.is_price_styled)
    if page.is_list:
        return _with_a_list(page)
    if page.is_story and not page.is_declared:
        return Kind.LIKELY_PRODUCT if page.is_sold else _other(is_sure=not page.details)
    return _with_no_list(page)


def is_plainly_a_product(reading: Reading, page: Signs) -> bool:
    """Whether no cards could make it a listing: it is identified, and its own offer comes first.

    A category may call itself a product in markup, but it shows a run of sums in one place.
    """
    if page.is_called_list or not (page.is_marked or page.has_code):
        return False
    view, price = reading.view, reading.price
    if not page.is_price_plain or price.index is None:
        return False
    if any(one.in_card and view.at <= (one.index or 0) <= price.index for one in reading.sums):
        return False
    place = view.place(price.index)
    run = {tag.value for tag in reading.price_tags if tag.place == place}
    return len(run) == 1 and kind_of(reading, page).is_product


def is_a_shops_list(listing: Listing, page: Signs) -> bool:
    """A story's links beside sums, or one block with no price, as often lead to no product."""
    if page.is_called_list or listing.has_buttons:
        return True
    is_priced = any(card.price for card in listing.cards if card.is_main)
    return not page.is_story and (listing.size > 1 or is_priced)


def _with_a_list(page: Signs) -> Kind:
    """A listing, or a product with a row of others that nothing marks as such."""
    is_identified = page.is_price_plain and (page.has_code or (page.is_marked and page.has_button))
    if page.is_called_list:
        if is_identified and page.is_marked:
            return Kind.LIKELY_PRODUCT
        return _other(is_sure=not (page.is_marked or page.is_sold))
    if page.cards_lead:
        if is_identified or page.has_code:
            return Kind.LIKELY_PRODUCT
        return _other(is_sure=not (page.is_marked or page.details or page.is_list_doubtful))
    # An offer comes first: the product's, or else a banner's or a price filter's.
    if page.is_sold and page.is_marked:
        return Kind.PRODUCT
    is_backed = page.has_button or page.is_marked or page.has_code or page.price_leads
    return Kind.LIKELY_PRODUCT if page.has_price and is_backed else Kind.LIKELY_OTHER


def _with_no_list(page: Signs) -> Kind:
    if page.is_declared and page.details >= 2:
        return Kind.PRODUCT
    if page.is_called_list and not page.is_declared:  # Its cards may be drawn by script.
        return Kind.LIKELY_PRODUCT if page.is_sold else Kind.LIKELY_OTHER
    if page.is_sold and page.is_price_plain:
        return Kind.PRODUCT
    has_tag = page.is_price_styled or page.price_leads
    is_likely = page.is_marked or has_tag or page.has_button or page.has_code or page.details >= 2
    return Kind.LIKELY_PRODUCT if is_likely else Kind.LIKELY_OTHER


def _other(*, is_sure: bool) -> Kind:
    return Kind.OTHER if is_sure else Kind.LIKELY_OTHER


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

"""What a page shows of itself, outside its cards, that tells a product's page from others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.cards import Listing, in_side_box
from crawlsuite.shops.reading.price import Sum
from crawlsuite.shops.reading.product import Reading
from crawlsuite.shops.reading.view import View, names_of

_TAG_WORDS = 6  # A sum in a longer piece is a story's, not a price tag.
_PLAIN_SCORE = 1.5
_STYLED_SCORE = 3
_UNDER_TITLE = 3  # Pieces of text.
_MAX_LABEL = 40  # Characters.
_MAX_CONTROLS = 300
_LIST_SIZE = 3
_STORY_TYPE = re.compile(r"Article|BlogPosting|DiscussionForumPosting")
_LIST_TYPE = re.compile(r"CollectionPage|SearchResultsPage|OfferCatalog")


@dataclass(frozen=True, slots=True)
class Signs:
    is_declared: bool  # Markup describes one product, by the page's name.
    is_typed: bool  # OpenGraph calls it a product.
    has_price: bool  # Or what stands in for one.
    is_price_plain: bool  # It looks like a price tag, and is near the title.
    is_price_styled: bool  # Its class says so too, or a former price does.
    price_leads: bool  # It comes right under the title.
    has_button: bool
    is_sold_out: bool
    has_code: bool
    is_story: bool
    is_list: bool
    is_called_list: bool  # By its markup, or by a count of its products.
    cards_lead: bool  # Its cards come before any offer of its own.
    is_list_doubtful: bool  # It has one card, or its title is a card's.

    @property
    def is_marked(self) -> bool:
        return self.is_declared or self.is_typed

    @property
    def is_sold(self) -> bool:
        return self.has_price and self.has_button

    @property
    def details(self) -> int:
        return self.has_price + self.has_button + self.has_code + self.is_sold_out


def signs_of(reading: Reading, listing: Listing, count: int | None) -> Signs:
    view = reading.view
    og_type = reading.tags.get("og:type", "").lower()
    types = " ".join(str(thing.get("@type")) for thing in reading.things)

    def is_own(node: LexborNode) -> bool:
        return not (listing.holds(node) or in_side_box(view, node))

    def first_label(wording: re.Pattern[str]) -> int | None:
        labels = (n for n in view.around(10, 300) if len(view.pieces[n]) < _MAX_LABEL)
        fitting = (n for n in labels if n != view.at and wording.search(view.pieces[n].lower()))
        return next((n for n in fitting if is_own(view.nodes[n])), None)

    tag = next((one for one in _tags(reading) if is_own(view.nodes[one.index or 0])), None)
    price = tag.index if tag else first_label(list_words.NO_PRICE)
    score = tag.score if tag else 0 if price is None else _STYLED_SCORE
    is_reduced = any(one.is_old and not one.in_card for one in reading.sums)
    button = first_label(words.BUY)
    if button is not None and view.pieces[button].endswith("."):  # A sentence about buying.
        button = None
    offers = [n for n in (price, button) if n is not None]
    before_offers = range(view.at, min(offers, default=len(view.nodes)))
    code = reading.shown.sku if reading.sources["sku"] == "label on the page" else None
    coded = [view.nodes[n] for n, text in enumerate(view.pieces) if code and code in text]
    return Signs(
        is_declared=any(claim.price or claim.sku for claim in reading.claims),
        is_typed="product" in og_type and "group" not in og_type,
        has_price=price is not None,
        is_price_plain=score > _PLAIN_SCORE,
        is_price_styled=score >= _STYLED_SCORE or (score > _PLAIN_SCORE and is_reduced),
        price_leads=score > _PLAIN_SCORE and 0 < (price or 0) - view.at <= _UNDER_TITLE,
        has_button=button is not None or any(map(is_own, _cart_controls(view))),
        is_sold_out=reading.shown.availability == "OutOfStock",
        has_code=bool(code) and not any(map(listing.lists, coded)),
        is_story=og_type == "article" or bool(_STORY_TYPE.search(types)),
        is_list=listing.size >= _LIST_SIZE or (listing.size > 0 and bool(count or not offers)),
        is_called_list=count is not None or bool(_LIST_TYPE.search(types)),
        cards_lead=any(listing.lists(view.nodes[n]) for n in before_offers),
        is_list_doubtful=listing.size == 1 or bool(view.title and listing.holds(view.title)),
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
    for node in view.page.select("button, input[type=submit], input[type=image], form")[
        :_MAX_CONTROLS
    ]:
        told = [attribute(node, name) for name in ("value", "alt", "name", "action")]
        text = " ".join([*told, names_of(node)]).lower()
        if list_words.CART_CONTROL.search(text) or words.BUY.search(text):
            yield node

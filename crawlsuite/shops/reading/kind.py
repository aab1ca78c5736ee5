"""Whether a page is a product's."""

import re

from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.price import on_request
from crawlsuite.shops.reading.product import Reading

_TAG_WORDS = 6
_STORY_TYPE = re.compile(r"Article|BlogPosting")
_LIST_TYPE = re.compile(r"CollectionPage|SearchResultsPage|ItemList|OfferCatalog")


def is_product(reading: Reading) -> bool:
    view, shown, claims, price = reading.view, reading.shown, reading.claims, reading.price
    sums, tags, things, addresses = reading.sums, reading.tags, reading.things, reading.addresses
    sku_source = reading.sources["sku"]
    if _is_home(shown.url) and all(map(_is_home, addresses)) and (addresses or len(sums) > 3):
        return False
    if not shown.name or words.CART_TITLE.fullmatch(shown.name.lower()):
        return False
    kind = tags.get("og:type", "").lower()
    types = " ".join(str(thing.get("@type")) for thing in things)
    declared = any(claim.price or claim.sku for claim in claims)
    can_buy = any(
        len(view.pieces[n]) < 40
        and words.BUY.search(view.pieces[n].lower())
        and view.owns(view.nodes[n])
        for n in view.around(10, 300)
    )
    cards = len({one.index for one in sums if one.in_card and not one.is_old})
    # A sum in the middle of a sentence is a story's, not a price tag.
    is_shown = price.index is not None and len(view.pieces[price.index].split()) <= _TAG_WORDS
    evidence = (
        2 * declared
        + 2 * ("product" in kind and "group" not in kind)
        + (2 if price.score > 1.5 else 1) * is_shown
        + 2 * any(on_request(view))
        + (2 if sku_source == "label on the page" else bool(shown.sku))
        + can_buy
        + (shown.availability == "OutOfStock")
        - 2 * (kind == "article" or bool(_STORY_TYPE.search(types))) * (not declared)
        - bool(_LIST_TYPE.search(types))
        - 2 * (cards > 5 and not is_shown)
        - (cards > 5 and not (declared or can_buy or shown.sku))
    )
    return evidence >= 2


def _is_home(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[^/?]+/?(?:index\.\w+)?", url))

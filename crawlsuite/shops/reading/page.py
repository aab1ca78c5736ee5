"""Any shop's page, read with no selectors."""

from collections.abc import Sequence

from crawlsuite.extract.markup import Document
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.reading.cards import Listing, read_listing
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.counts import stated_count
from crawlsuite.shops.reading.kind import is_a_shops_list, is_plainly_a_product, kind_of
from crawlsuite.shops.reading.product import read_shown
from crawlsuite.shops.reading.signs import signs_of
from crawlsuite.shops.reading.variants import with_variants

_SHELL_TEXT = 400  # Characters. A page that shows less has not been drawn yet.


def read_page(page: Document, url: str, told: Sequence[Claim] = ()) -> ProductPage:
    """A page that is plainly a product's gives no cards."""
    reading = read_shown(page, url, told)
    listing, count = Listing(), None
    signs = signs_of(reading, listing, count)
    if not is_plainly_a_product(reading, signs):  # Cards cost more than all the rest.
        listing = read_listing(reading.view, reading.things)
        count = stated_count(reading.view, reading.things, listing) if listing.size else None
        signs = signs_of(reading, listing, count)
    kind = kind_of(reading, signs)
    shown, is_product = reading.shown, kind.is_product
    has_own_list = not is_product and is_a_shops_list(listing, signs)
    is_bare = len(reading.view.text) < _SHELL_TEXT and not page.select("h1, a[href]")[3:]
    is_empty = not (shown.price or reading.sums or is_product)
    return ProductPage(
        products=with_variants(page, shown, reading.claims),
        unmatched=set(),
        canonical=reading.canonical,
        is_product=is_product,
        needs_browser=reading.has_scripts and is_bare and is_empty,
        sources={name: source for name, source in reading.sources.items() if getattr(shown, name)},
        tags=reading.price_tags,
        is_price_sure=reading.is_price_sure,
        cards=[card._replace(is_main=card.is_main and has_own_list) for card in listing.cards],
        is_kind_sure=kind.is_sure,
        stated_count=None if is_product else count,
    )

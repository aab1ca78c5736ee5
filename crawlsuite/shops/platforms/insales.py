"""InSales.

A product's form may hold its JSON, with each variant's SKU, barcode, options, prices and stock.
It has no public feed. Built-in stores name that form with their `variants` selector.
"""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.gtins import read_gtin
from crawlsuite.extract.json_values import objects, plain_text
from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.prices import plain_price
from crawlsuite.shops.platforms.base import Platform, forms_with, stock
from crawlsuite.shops.reading.claims import Claim, load_json, words_in
from crawlsuite.shops.variants import Lineup

_SOURCE = "InSales product JSON"
_CHOSEN = "input[name=variant_id], select[name=variant_id] option[selected]"


def read_form(form: LexborNode | None) -> Lineup:
    """Empty when the JSON is missing or broken, so that the page itself is read."""
    data = load_json(attribute(form, "data-product-json")) if form else None
    if not (form and isinstance(data, dict)):
        return Lineup(_SOURCE)
    chosen = form.css_first(_CHOSEN)
    images = (plain_text(image.get("original_url")) for image in objects(data.get("images")))
    variants = [
        Claim(
            _SOURCE,
            id=words_in(item, "id"),
            name=plain_text(item.get("title")),
            sku=plain_text(item.get("sku")),
            gtin=read_gtin(item.get("barcode")),
            price=plain_price(item.get("price")),
            regular_price=plain_price(item.get("old_price")),
            availability=stock(item.get("available")),
        )
        for item in objects(data.get("variants"))
    ]
    return Lineup(
        _SOURCE,
        name=plain_text(data.get("title")),
        price=variants[0].price if variants else None,
        images=list(filter(None, images)),
        variants=variants,
        chosen=attribute(chosen, "value") if chosen else None,
        marks_sole_variant=True,
    )


def claims(page: Document) -> Iterator[Lineup]:
    lineups = map(read_form, islice(forms_with(page, "data-product-json"), 1))
    return (lineup for lineup in lineups if lineup.variants)


PLATFORM = Platform(claims)

"""A page's reading as JSON, so that a resumed crawl need not fetch it again."""

from dataclasses import fields
from typing import Any

from crawlsuite.items import Product
from crawlsuite.shops.collector import Reading
from crawlsuite.shops.page import Card, PriceTag, ProductPage

_PRODUCT = tuple(field.name for field in fields(Product))
_FLAGS = ("canonical", "is_product", "is_price_sure", "is_kind_sure")
FORMAT = _PRODUCT, _FLAGS  # Part of the checkpoints' name, so that no other release's are read.


def dump(reading: Reading) -> list[Any]:
    url, page, *marks = reading
    products = [[getattr(product, name) for name in _PRODUCT] for product in page.products]
    flags = [getattr(page, name) for name in _FLAGS]
    return [url, products, sorted(page.unmatched), page.cards, page.tags, flags, marks]


def load(saved: list[Any]) -> Reading:
    url, products, unmatched, cards, tags, flags, marks = saved
    page = ProductPage(
        [Product(*values) for values in products],
        set(unmatched),
        cards=[Card(*values) for values in cards],
        tags=[PriceTag(*values) for values in tags],
        **dict(zip(_FLAGS, flags, strict=True)),
    )
    return Reading(url, page, *marks)

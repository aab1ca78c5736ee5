"""The product JSON that platforms put in their pages."""

import re
from collections.abc import Iterator
from itertools import islice

from crawlsuite.extract.json_values import objects
from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.prices import plain_price
from crawlsuite.shops.reading.claims import Claim, load_json, words_in
from crawlsuite.shops.variants import forms_with

_VARIANTS = re.compile(r'"variants"\s*+:\s*+(?=\[\s*+\{)')


def platform_claims(page: Document) -> list[Claim]:
    return [*_woocommerce(page), *islice(_shopify(page), 1)]


def _woocommerce(page: Document) -> Iterator[Claim]:
    for form in islice(forms_with(page, "data-product_variations"), 1):
        variants = [
            Claim(
                "WooCommerce variations",
                name=" ".join(
                    str(label).replace("-", " ")
                    for chosen in objects(item.get("attributes"))
                    for label in chosen.values()
                ),
                sku=words_in(item, "sku"),
                price=plain_price(item.get("display_price")),
                availability="InStock" if item.get("is_in_stock", True) else "OutOfStock",
                id=words_in(item, "variation_id"),
            )
            for item in objects(load_json(attribute(form, "data-product_variations")))
        ]
        if variants:
            yield Claim(variants[0].source, price=variants[0].price, variants=variants)


def _shopify(page: Document) -> Iterator[Claim]:
    """A theme's own product JSON knows the stock, so it goes before that of analytics."""
    texts = [
        text
        for text in (node.text() for node in page.tree.tags("script"))
        if len(text) < 200_000 and '"public_title"' in text
    ]
    for text in sorted(texts, key=lambda text: '"available"' not in text):
        lists = list(_VARIANTS.finditer(text))
        if len(lists) != 1:  # A collection.
            continue
        variants = [
            Claim(
                "Shopify product JSON",
                name=words_in(item, "public_title"),
                sku=words_in(item, "sku"),
                price=_from_cents(item.get("price")),
                availability="InStock" if item.get("available", True) else "OutOfStock",
                id=words_in(item, "id"),
            )
            for item in objects(load_json(text[lists[0].end() :]))
        ]
        if len(variants) == 1:
            variants[0].name = None
            yield variants[0]
        elif variants:
            yield Claim(variants[0].source, price=variants[0].price, variants=variants)


def _from_cents(value: object) -> float | None:
    price = plain_price(value)
    return price / 100 if price and isinstance(value, int) else price

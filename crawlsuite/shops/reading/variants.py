"""A product for each variant that a page tells of."""

import re
from collections.abc import Sequence
from dataclasses import replace

from crawlsuite.extract.markup import Document
from crawlsuite.items import Product
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import likeness
from crawlsuite.shops.variants import ProductJson, expand, forms_with, read_product_json


def with_variants(page: Document, shown: Product, claims: Sequence[Claim]) -> list[Product]:
    data = read_product_json(next(forms_with(page, "data-product-json"), None))
    if data.variants and likeness(data.title or "", shown.name or "") > 0.5:
        return expand(replace(shown, url=page.url), data)
    variants = max((claim.variants for claim in reversed(claims)), key=len)
    variants = [variant for variant in variants if variant.price]
    if len(variants) < 2:
        return [shown]
    rows = [
        {
            "id": variant.id,
            "sku": variant.sku,
            "title": variant.name,
            "price": variant.price,
            "available": variant.availability != "OutOfStock",
        }
        for variant in variants
    ]
    asked_for = re.search(r"[?&]variant=(\d+)", page.url)
    data = ProductJson(variants=rows, chosen_id=asked_for[1] if asked_for else None)
    # Markup often names the first variant's SKU, whichever one the page prices.
    if any(one.sku == shown.sku and one.price != shown.price for one in variants) and any(
        one.price == shown.price for one in variants
    ):
        shown = replace(shown, sku=None)
    products = expand(replace(shown, url=page.url), data)
    first = products[0]
    if all(product.sku != shown.sku for product in products):
        first.sku = shown.sku or first.sku
    if shown.price and all(product.price != shown.price for product in products):
        return [shown]  # The variants' prices are stale, or in another currency.
    return products

"""The variants in an InSales product's JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qs, urlsplit

from selectolax.lexbor import LexborNode

from crawlsuite.extract.json_values import objects, plain_text
from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.prices import plain_price
from crawlsuite.items import Product
from crawlsuite.shops.pinned.offers import Size, read_size

_CHOSEN = "input[name=variant_id], select[name=variant_id] option[selected]"


@dataclass(frozen=True, slots=True)
class ProductJson:
    title: str | None = None
    images: list[str] = field(default_factory=list)
    variants: list[dict[str, Any]] = field(default_factory=list)
    chosen_id: str | None = None


def read_product_json(form: LexborNode | None) -> ProductJson:
    """Empty when the JSON is missing or broken, so that the page itself is read."""
    if form is None:
        return ProductJson()
    try:
        data = json.loads(attribute(form, "data-product-json"), strict=False)
    except (ValueError, RecursionError):
        return ProductJson()
    if not isinstance(data, dict):
        return ProductJson()
    chosen = form.css_first(_CHOSEN)
    images = (plain_text(image.get("original_url")) for image in objects(data.get("images")))
    return ProductJson(
        title=plain_text(data.get("title")),
        images=list(filter(None, images)),
        variants=objects(data.get("variants")),
        chosen_id=attribute(chosen, "value") if chosen else None,
    )


def expand(shown: Product, data: ProductJson) -> list[Product]:
    """A product for each variant, starting with the one that the page shows."""
    asked_for = parse_qs(urlsplit(shown.url).query).get("variant_id", [])
    on_page = Size(shown.amount, shown.units, shown.size_known)
    ranked = []
    for variant, fragment in zip(data.variants, _fragments(data.variants), strict=True):
        size = read_size(plain_text(variant.get("title")))
        if not size.known and on_page.known and len(data.variants) == 1:
            size = on_page
        product = replace(
            shown,
            url=f"{shown.url}#{fragment}",
            sku=plain_text(variant.get("sku")),
            price=plain_price(variant.get("price")),
            availability="InStock" if variant.get("available", True) else "OutOfStock",
            amount=size.amount,
            units=size.units,
            size_known=size.known,
            images=list(shown.images),
        )
        signs = (
            plain_text(variant.get("id")) in asked_for,
            bool(shown.sku) and product.sku == shown.sku,
            bool(data.chosen_id) and plain_text(variant.get("id")) == data.chosen_id,
            bool(shown.price) and product.price == shown.price,
        )
        ranked.append((signs, product))
    first = max(ranked, key=lambda pair: pair[0])[1]
    return [first, *(product for _, product in ranked if product is not first)]


def _fragments(variants: list[dict[str, Any]]) -> list[str]:
    """The SKU, else the id. The oldest variant keeps a shared SKU, whatever their order."""
    ids = [
        plain_text(v.get("id")) or plain_text(v.get("title")) or str(n)
        for n, v in enumerate(variants, 1)
    ]
    fragments = [""] * len(variants)
    taken = set()
    for n in sorted(range(len(variants)), key=lambda n: (len(ids[n]), ids[n])):
        stem = plain_text(variants[n].get("sku")) or f"variant-{ids[n]}"
        spellings = (stem, f"{stem}-{ids[n]}", f"{stem}-{ids[n]}-{n}")
        fragments[n] = next((text for text in spellings if text not in taken), spellings[-1])
        taken.add(fragments[n])
    return fragments


def forms_with(page: Document, name: str) -> Iterator[LexborNode]:
    return (form for form in page.tree.tags("form") if name in form.attrs)

"""What a page tells programs about its product: JSON-LD, microdata and meta tags."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from selectolax.lexbor import LexborNode

from crawlsuite.extract.json_values import Thing, linked_things, objects, several
from crawlsuite.extract.markup import Document, attribute, clean, text_of
from crawlsuite.extract.prices import plain_price
from crawlsuite.items import Availability
from crawlsuite.shops.reading.view import View

_PRODUCT_TYPE = re.compile(r"\b(?:(?:Individual)?Product(?:Group|Model)?|Book|Vehicle)\b", re.I)
_NOT_CURRENT = re.compile(r"ListPrice|Strikethrough|MSRP|SRP")
_GONE = re.compile(r"out.?of.?stock|sold.?out|discontinued|^oos$", re.IGNORECASE)
_TRAILING_COMMA = re.compile(r",\s*+(?=[]}])")
_TAG = re.compile(r"<[^<>]*>")
_MAX_THINGS = 2000


@dataclass(slots=True)
class Claim:
    """One source's account of a product, or of one variant."""

    source: str
    name: str | None = None
    sku: str | None = None
    price: float | None = None
    currency: str | None = None
    availability: Availability | None = None
    description: str | None = None
    category: str | None = None
    images: list[str] = field(default_factory=list)
    variants: list["Claim"] = field(default_factory=list)
    id: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    brand: str | None = None
    regular_price: float | None = None


def load_json(text: str) -> Any:
    """The value that the text starts with, forgiving the usual slips of templates."""
    start = re.search(r"[\[{]", text)
    for mend in (str, lambda broken: _TRAILING_COMMA.sub("", broken).replace("\\'", "'"), unescape):
        try:
            body = mend(text[start.start() :]) if start else ""
            return json.JSONDecoder(strict=False).raw_decode(body)[0]
        except (ValueError, RecursionError):
            continue
    return None


def words_in(value: Any, *keys: str) -> str | None:
    """A JSON value as plain text. Of an object, the first of these keys that has any."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        return next(filter(None, (words_in(value.get(key)) for key in keys)), None)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    return clean(_TAG.sub(" ", unescape(str(value))))


def image_urls(value: Any) -> list[str]:
    return list(filter(None, (words_in(one, "url", "contentUrl", "src") for one in several(value))))


def page_things(page: Document) -> list[Thing]:
    scripts = (s.text() for s in page.tree.tags("script") if "ld+json" in attribute(s, "type"))
    return linked_things(objects(load_json(text)) or _salvage(text) for text in scripts)[
        :_MAX_THINGS
    ]


def from_json_ld(things: list[dict[str, Any]]) -> list[Claim]:
    return [_product(thing) for thing in things if _PRODUCT_TYPE.search(str(thing.get("@type")))]


def from_microdata(view: View) -> Claim:
    found: dict[str, list[LexborNode]] = {}
    for node in view.page.select("[itemprop]"):
        found.setdefault(attribute(node, "itemprop").lower(), []).append(node)

    def values(*names: str) -> Iterator[str]:
        for node in (node for name in names for node in found.get(name, [])[:20]):
            stated = (attribute(node, name) for name in ("content", "href", "data-src", "src"))
            if view.owns(node) and (value := next(filter(None, stated), None) or text_of(node)):
                yield value

    return Claim(
        "microdata",
        sku=words_in(next(values("sku", "productid"), "").removeprefix("sku:")),
        price=next(filter(None, map(plain_price, values("price", "lowprice"))), None),
        currency=_currency(next(values("pricecurrency"), None)),
        availability=_availability(next(values("availability"), None)),
        description=words_in(next(values("description"), None)),
        images=list(values("image")),
    )


def meta_tags(page: Document) -> dict[str, str]:
    tags = reversed(page.tree.tags("meta"))
    return {
        (attribute(tag, "property") or attribute(tag, "name")).lower(): attribute(tag, "content")
        for tag in tags
    }


def from_meta(tags: dict[str, str]) -> Claim:
    def tag(*names: str) -> str | None:
        keys = [f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product")]
        return words_in(tags, *keys)

    return Claim(
        "OpenGraph",
        name=tag("title"),
        sku=tag("retailer_item_id", "sku"),
        price=plain_price(tag("sale_price:amount", "price:amount")),
        currency=_currency(tag("price:currency")),
        availability=_availability(tag("availability")),
        description=tag("description"),
        images=image_urls(tags.get("og:image")),
    )


def _product(thing: dict[str, Any]) -> Claim:
    offers = _offers(thing)
    models = [
        (model, (_offers(model) or [Claim("JSON-LD")])[0])
        for model in objects(thing.get("hasVariant"))
    ]
    for model, offer in models:
        offer.sku = words_in(model, "sku") or offer.sku
        offer.name = words_in(model, "size", "name")
    offers = [offer for _, offer in models] or offers
    first = next((offer for offer in offers if offer.price), offers[0] if offers else Claim(""))
    skus = {offer.sku for offer in offers}
    stocked = any(offer.availability == "InStock" for offer in offers)
    return Claim(
        "JSON-LD",
        name=words_in(thing, "name"),
        sku=words_in(thing, "sku", "productID") or first.sku,
        mpn=words_in(thing, "mpn"),
        price=first.price,
        currency=first.currency,
        availability="InStock" if stocked else first.availability,
        description=words_in(thing, "description"),
        category=words_in(thing.get("category"), "name"),
        images=image_urls(thing.get("image")),
        variants=offers if len(skus) > 1 else [],  # Offers of one SKU are its sellers.
    )


def _offers(thing: dict[str, Any]) -> list[Claim]:
    found = []
    for outer in objects(thing.get("offers") or thing.get("Offers")):
        for inner in objects(outer.get("offers")) or [outer]:
            offer = outer | inner
            terms = objects(offer.get("priceSpecification"))
            current = (one for one in terms if not _NOT_CURRENT.search(str(one.get("priceType"))))
            offer = next(current, {}) | offer
            found.append(
                Claim(
                    "JSON-LD",
                    name=words_in(offer, "name"),
                    sku=words_in(offer, "sku") or words_in(offer.get("itemOffered"), "sku"),
                    price=plain_price(offer.get("price")) or plain_price(offer.get("lowPrice")),
                    currency=_currency(words_in(offer, "priceCurrency")),
                    availability=_availability(words_in(offer, "availability")),
                )
            )
    return found


def _salvage(text: str) -> list[dict[str, Any]]:
    """The plain fields of a Product whose JSON cannot be mended, as with a quote in its text."""

    def value(key: str) -> str | None:
        match = re.search(rf'"{key}"\s*+:\s*+(?:"([^"]*+)"\s*+[,}}]|([\d.]++))', text)
        return match and (match[1] or match[2])

    offer = {key: value(key) for key in ("price", "priceCurrency", "availability")}
    return [{key: value(key) for key in ("@type", "name", "sku")} | {"offers": offer}]


def _currency(text: str | None) -> str | None:
    code = (text or "").strip().upper().replace("RUR", "RUB")
    return code if re.fullmatch("[A-Z]{3}", code) else None


def _availability(text: str | None) -> Availability | None:
    if not text:
        return None
    return "OutOfStock" if _GONE.search(text) else "InStock"

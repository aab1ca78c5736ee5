"""What a page tells programs about its product, and how microdata and meta tags tell it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborNode

from crawlsuite.extract.currencies import currency_code
from crawlsuite.extract.gtins import GTIN_KEYS, read_gtin
from crawlsuite.extract.json_values import several
from crawlsuite.extract.markup import Document, attribute, clean, lineage, text_of
from crawlsuite.extract.microdata import item_name
from crawlsuite.extract.prices import plain_price
from crawlsuite.extract.stock import read_stock
from crawlsuite.items import Availability
from crawlsuite.shops.reading.view import View

_TRAILING_COMMA = re.compile(r",\s*+(?=[]}])")
_TAG = re.compile(r"<[^<>]*>")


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
    offers: list["Claim"] = field(default_factory=list)  # Every seller's, in every currency.
    excluded: set[float] = field(default_factory=set)  # Prices for members, or of used goods.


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


def from_microdata(view: View) -> Claim:
    found: dict[str, list[LexborNode]] = {}
    for node in view.page.select("[itemprop]"):
        found.setdefault(attribute(node, "itemprop").lower(), []).append(node)

    def values(*names: str) -> Iterator[str]:
        for node in (node for name in names for node in found.get(name, [])[:20]):
            stated = (attribute(node, name) for name in ("content", "href", "data-src", "src"))
            if view.owns(node) and (value := next(filter(None, stated), None) or text_of(node)):
                yield value

    makers = [node for name in ("brand", "manufacturer") for node in found.get(name, [])[:5]]
    # A logo that links to its brand's page looks like a card.
    own_makers = (node for node in makers if view.owns(node) or _is_the_titles(view, node))
    return Claim(
        "microdata",
        sku=words_in(next(values("sku", "productid"), "").removeprefix("sku:")),
        gtin=next(filter(None, map(read_gtin, values(*GTIN_KEYS))), None),
        mpn=next(values("mpn"), None),
        brand=next(filter(None, map(_name_or_logo, own_makers)), None),
        price=next(filter(None, map(plain_price, values("price", "lowprice"))), None),
        currency=currency_code(next(values("pricecurrency"), None)),
        availability=read_stock(next(values("availability"), "")),
        description=words_in(next(values("description"), None)),
        images=list(values("image")),
    )


def _is_the_titles(view: View, node: LexborNode) -> bool:
    """Whether a property belongs to an item that holds the page's title."""
    around = islice(view.branch(node), 1, None)
    is_in_an_item = any("itemscope" in one.attrs for one in lineage(view.title))
    return is_in_an_item and not (
        view.is_foreign(node) or any("itemscope" in one.attrs for one in around)
    )


def _name_or_logo(node: LexborNode) -> str | None:
    return item_name(node) or clean(attribute(node.css_first("img") or node, "alt"))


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
        gtin=read_gtin(tag(*GTIN_KEYS)),
        mpn=tag("mfr_part_no", "mpn"),
        brand=tag("brand") or words_in(tags, "brand"),
        regular_price=plain_price(
            tag("original_price:amount", "price:standard_amount", "price:amount")
        ),
        price=plain_price(tag("sale_price:amount", "price:amount")),
        currency=currency_code(tag("price:currency")),
        availability=read_stock(tag("availability") or ""),
        description=tag("description"),
        images=image_urls(tags.get("og:image")),
    )

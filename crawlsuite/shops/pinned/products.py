"""A shop's product page, read with the shop's selectors."""

import re

from selectolax.lexbor import LexborNode

from crawlsuite.extract.gtins import GTIN_KEYS, read_gtin
from crawlsuite.extract.markup import Document, attribute, text_of
from crawlsuite.extract.microdata import item_name
from crawlsuite.extract.selectors import Selectors
from crawlsuite.items import Availability, Product
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned import offers
from crawlsuite.shops.pinned.ownership import Ownership
from crawlsuite.shops.platforms.insales import read_form
from crawlsuite.shops.reading.json_ld import from_json_ld, page_things
from crawlsuite.shops.sizes import read_size, with_size
from crawlsuite.shops.variants import expand

_TELLING_FIELDS = ("price", "sku", "size", "amount", "images", "variants")
_FIELDS = (*_TELLING_FIELDS, "units", "description")
_IDENTIFIERS = ":is([itemprop=brand], [itemprop=mpn], [itemprop^=gtin], [itemprop=isbn])"
_IMAGE_SOURCES = ("data-src", "src", "content", "href")
_SPINNER = re.compile(r"(?:spinner|loader|loading|double_ring)[^/]{0,20}\.(?:gif|svg)$")


def read_product(html: str, url: str, selectors: Selectors) -> ProductPage:
    page = Document(html, url)
    owner = Ownership(page, selectors)
    found = {name: owner.first(css) for name in _FIELDS if (css := getattr(selectors, name))}
    found["name"] = owner.title
    crumbs = page.select(selectors.breadcrumbs)
    if selectors.breadcrumbs:
        found["breadcrumbs"] = crumbs[0] if crumbs else None

    data = read_form(found.get("variants"))
    price = offers.current_price(owner.own(selectors.price), selectors.currency)
    size = read_size(
        text_of(offers.chosen_option(owner.own(selectors.size))),
        " ".join(filter(None, (text_of(found.get("amount")), text_of(found.get("units"))))),
        price.per,
    )
    images = [_image(page, node) for node in owner.own(selectors.images)]
    stated = _stated(owner)
    stock = offers.availability(owner.own(offers.STOCK_LABELS)) or _declared_stock(page)
    shown = Product(
        url=page.url,
        name=text_of(owner.title) or data.name,
        sku=offers.article_number(found.get("sku")),
        gtin=next(filter(None, (read_gtin(stated.get(name)) for name in GTIN_KEYS)), None),
        mpn=stated.get("mpn"),
        brand=stated.get("brand"),
        price=price.value,
        regular_price=offers.regular_price(owner.own(selectors.price), price.value),
        currency=price.currency,
        availability=None if data.variants else stock,
        category=_category(crumbs),
        description=text_of(found.get("description")),
        images=list(dict.fromkeys(filter(None, images or map(page.absolute, data.images)))),
    )
    canonical = page.tree.css_first("link[rel=canonical]")
    matched = {name for name, node in found.items() if node}
    return ProductPage(
        products=expand(with_size(shown, size), data),
        unmatched=found.keys() - matched,
        canonical=page.absolute(attribute(canonical, "href")) if canonical else None,
        is_product=_is_product(page, owner, selectors, matched),
    )


def _stated(owner: Ownership) -> dict[str, str | None]:
    """The product's identifiers in microdata. Of two, the nearer to the title counts."""
    nodes = reversed(list(owner.own(_IDENTIFIERS)))
    return {attribute(node, "itemprop"): item_name(node) for node in nodes}


def _declared_stock(page: Document) -> Availability | None:
    """No selector reads stock, and without this a page with no label could never sell out."""
    claims = from_json_ld(page_things(page))
    return claims[0].availability if len(claims) == 1 else None


def _is_product(page: Document, owner: Ownership, selectors: Selectors, matched: set[str]) -> bool:
    """A section has a title and a description too, and may have a stray price, as in a filter."""
    signs = len(matched.intersection(_TELLING_FIELDS))
    if signs == 0:
        return "description" in matched and not owner.lists_products()
    return signs > 1 or not (page.select(selectors.pager) and owner.lists_products())


def _category(crumbs: list[LexborNode]) -> str | None:
    # A page can hold its trail twice, once for small screens.
    trail = dict.fromkeys((attribute(crumb, "href"), text_of(crumb)) for crumb in crumbs)
    return " / ".join(label for _, label in trail if label) or None


def _image(page: Document, node: LexborNode) -> str | None:
    urls = (page.absolute(attribute(node, name)) for name in _IMAGE_SOURCES)
    return next((url for url in urls if url and not _SPINNER.search(url)), None)

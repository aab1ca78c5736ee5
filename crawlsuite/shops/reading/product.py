"""The product that a page would be about, if it is a product's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crawlsuite.extract.currencies import read_currency
from crawlsuite.extract.markup import Document, attribute, text_of
from crawlsuite.items import Product
from crawlsuite.shops.page import PriceTag
from crawlsuite.shops.reading import claims as markup
from crawlsuite.shops.reading import details, stock
from crawlsuite.shops.reading.brand import choose_brand
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.currency import choose_currency, local_currencies
from crawlsuite.shops.reading.embedded import Scripts
from crawlsuite.shops.reading.identifiers import choose_gtin, choose_mpn, platform_id
from crawlsuite.shops.reading.json_ld import from_json_ld, page_things
from crawlsuite.shops.reading.price import Sum, choose_price, is_sure, price_tags
from crawlsuite.shops.reading.regular_price import regular_price
from crawlsuite.shops.reading.sku import choose_sku
from crawlsuite.shops.reading.sums import shown_sums
from crawlsuite.shops.reading.view import View, likeness
from crawlsuite.shops.sizes import with_size


@dataclass(frozen=True, slots=True)
class Reading:
    """The product that the page shows, and the evidence that it rests on."""

    shown: Product
    sources: dict[str, str]
    canonical: str | None
    addresses: list[str]  # Those that the page gives for itself.
    claims: list[Claim]
    view: View
    price: Sum
    sums: list[Sum]
    tags: dict[str, str]
    things: list[dict[str, Any]]
    has_scripts: bool
    price_tags: list[PriceTag]
    is_price_sure: bool


def read_shown(page: Document, url: str, told: Sequence[Claim] = ()) -> Reading:
    """Takes the scripts out of the page. `told` is what the shop's platform has put in it."""
    tags = markup.meta_tags(page)
    things = page_things(page)
    scripts = Scripts(page)
    local = local_currencies(page, tags)
    linked, meta = from_json_ld(things, local), markup.from_meta(tags)
    embedded = [*told, *scripts.products()]
    heading = text_of(page.tree.css_first("title"))
    sole_name = linked[0].name if len(linked) == 1 else None
    view = View(page, list(filter(None, (sole_name, meta.name, heading))))

    about = view.name or meta.name or heading or ""
    claims = [*_about(about, linked), *_about(about, embedded), markup.from_microdata(view), meta]
    sums = shown_sums(
        view, {one.price for claim in claims for one in (claim, *claim.offers) if one.price}
    )
    price = choose_price(view, sums, claims, scripts.prices())
    link = page.tree.css_first("link[rel=canonical]")
    canonical = page.absolute(attribute(link, "href")) if link else None
    addresses = list(filter(None, (canonical, page.absolute(tags.get("og:url", "")))))

    shown, sources = _describe(view, claims, price, things)
    shown.url = url
    shown.regular_price, sources["regular_price"] = regular_price(view, sums, price, claims)
    shown.currency, sources["currency"] = choose_currency(page, price, sums, claims, scripts, local)
    for one in sums:
        one.currency = read_currency(one.sign, [shown.currency, *local]) or one.currency
    shown.platform_id, sources["platform_id"] = platform_id(view)
    shown.sku, sources["sku"] = choose_sku(view, claims, scripts, addresses, shown.platform_id)
    shown.gtin, sources["gtin"] = choose_gtin(view, claims, scripts, shown.sku)
    shown.mpn, sources["mpn"] = choose_mpn(view, claims, shown.sku)
    shown.brand, sources["brand"] = choose_brand(view, claims, scripts, tags)
    return Reading(
        shown,
        sources,
        canonical,
        addresses,
        claims,
        view,
        price,
        sums,
        tags,
        things,
        scripts.exist,
        price_tags=price_tags(view, sums, price),
        is_price_sure=is_sure(price, sums),
    )


def _about(title: str, claims: list[Claim]) -> list[Claim]:
    """Of several products in markup, only the one with the page's title is the page's own."""
    named = [claim for claim in claims if claim.name]
    fits = [likeness(claim.name or "", title) for claim in named]
    needed = 0.1 if len({claim.name for claim in named}) == 1 else max([0.7, *fits])
    own = [claim for claim, fit in zip(named, fits, strict=True) if fit >= needed or not title]
    return own[:3] + [claim for claim in claims if not claim.name][:2]


def _describe(
    view: View, claims: Sequence[Claim], price: Sum, things: list[dict[str, Any]]
) -> tuple[Product, dict[str, str]]:
    sources = {"price": price.source}

    def stated(field: str, among: Sequence[Claim] = claims) -> Any:
        claim = next((claim for claim in among if getattr(claim, field)), None)
        sources[field] = f"{claim.source} {field}" if claim else "shown on the page"
        return getattr(claim, field, None)

    # OpenGraph is written for sharing: its title and text are advertising.
    exact = [claim for claim in claims if claim.source != "OpenGraph"]
    name = stated("name", exact)
    if view.name and not (name and name in view.name):
        name, sources["name"] = view.name, "the page's heading"
    name = name or stated("name")
    size = details.size(view, price, name)
    if size.known:
        sources["amount"] = "shown on the page"
    availability, sources["availability"] = stock.availability(view, claims)
    images = stated("images", exact) or stated("images") or details.images(view)
    sources["category"] = "breadcrumbs"
    product = Product(
        url=view.page.url,
        name=name,
        price=price.value,
        availability=availability,
        category=details.category(view, things, name) or stated("category"),
        description=stated("description", exact)
        or details.description(view)
        or stated("description"),
        images=list(dict.fromkeys(filter(None, map(view.page.absolute, images)))),
    )
    return with_size(product, size), sources

"""Any shop's product page, read with no selectors."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crawlsuite.extract.markup import Document, attribute, text_of
from crawlsuite.items import Product
from crawlsuite.shops.pinned.products import ProductPage
from crawlsuite.shops.reading import claims as markup
from crawlsuite.shops.reading import details, words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts, forms_with
from crawlsuite.shops.reading.price import Sum, choose_price, on_request, shown_sums
from crawlsuite.shops.reading.sku import choose_sku
from crawlsuite.shops.reading.view import View, likeness
from crawlsuite.shops.variants import ProductJson, expand, read_product_json

_TAG_WORDS = 6
_STORY_TYPE = re.compile(r"Article|BlogPosting")
_LIST_TYPE = re.compile(r"CollectionPage|SearchResultsPage|ItemList|OfferCatalog")
_SHELL_TEXT = 400  # Characters. A page that shows less has not been drawn yet.


def read_any_product(html: str, url: str) -> ProductPage:
    page = Document(html, url)
    tags = markup.meta_tags(page)
    things = markup.page_things(page)
    scripts = Scripts(page)
    linked, embedded, meta = markup.from_json_ld(things), scripts.products(), markup.from_meta(tags)
    heading = text_of(page.tree.css_first("title"))
    sole_name = linked[0].name if len(linked) == 1 else None
    view = View(page, list(filter(None, (sole_name, meta.name, heading))))

    about = view.name or meta.name or heading or ""
    claims = [*_about(about, linked), *_about(about, embedded), markup.from_microdata(view), meta]
    sums = shown_sums(view, {claim.price for claim in claims if claim.price})
    price = choose_price(view, sums, claims, scripts.prices())
    link = page.tree.css_first("link[rel=canonical]")
    canonical = page.absolute(attribute(link, "href")) if link else None
    addresses = list(filter(None, (canonical, page.absolute(tags.get("og:url", "")))))

    shown, sources = _describe(view, claims, price, things)
    shown.url = url
    shown.sku, sources["sku"] = choose_sku(view, claims, scripts, addresses)
    is_product = _is_product(view, shown, claims, price, sums, tags, things, sources["sku"])
    if _is_home(url) and all(map(_is_home, addresses)) and (addresses or len(sums) > 3):
        is_product = False
    is_shell = scripts.exist and len(view.text) < _SHELL_TEXT and not page.select("h1, a[href]")[3:]
    return ProductPage(
        products=_with_variants(page, shown, claims),
        unmatched=set(),
        canonical=canonical,
        is_product=is_product,
        needs_browser=is_shell and not (shown.price or sums or is_product),
        sources={field: source for field, source in sources.items() if getattr(shown, field)},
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
    availability, sources["availability"] = details.availability(view, claims)
    # "$" and "kr" are many currencies, which only markup tells apart.
    agreeing = [claim for claim in claims if claim.price in (None, price.value)]
    images = stated("images", exact) or stated("images") or details.images(view)
    sources["category"] = "breadcrumbs"
    product = Product(
        url=view.page.url,
        name=name,
        price=price.value,
        currency=stated("currency", agreeing) or price.currency or stated("currency"),
        availability=availability,
        category=details.category(view, things, name) or stated("category"),
        amount=size.amount,
        units=size.units,
        size_known=size.known,
        description=stated("description", exact)
        or details.description(view)
        or stated("description"),
        images=list(dict.fromkeys(filter(None, map(view.page.absolute, images)))),
    )
    return product, sources


def _with_variants(page: Document, shown: Product, claims: Sequence[Claim]) -> list[Product]:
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


def _is_product(
    view: View,
    shown: Product,
    claims: Sequence[Claim],
    price: Sum,
    sums: list[Sum],
    tags: dict[str, str],
    things: list[dict[str, Any]],
    sku_source: str,
) -> bool:
    if not shown.name or words.CART_TITLE.fullmatch(shown.name.lower()):
        return False
    kind = tags.get("og:type", "").lower()
    types = " ".join(str(thing.get("@type")) for thing in things)
    declared = any(claim.price or claim.sku for claim in claims)
    can_buy = any(
        len(view.pieces[n]) < 40
        and words.BUY.search(view.pieces[n].lower())
        and view.owns(view.nodes[n])
        for n in view.around(10, 300)
    )
    cards = len({one.index for one in sums if one.in_card and not one.is_old})
    # A sum in the middle of a sentence is a story's, not a price tag.
    is_shown = price.index is not None and len(view.pieces[price.index].split()) <= _TAG_WORDS
    evidence = (
        2 * declared
        + 2 * ("product" in kind and "group" not in kind)
        + (2 if price.score > 1.5 else 1) * is_shown
        + 2 * any(on_request(view))
        + (2 if sku_source == "label on the page" else bool(shown.sku))
        + can_buy
        + (shown.availability == "OutOfStock")
        - 2 * (kind == "article" or bool(_STORY_TYPE.search(types))) * (not declared)
        - bool(_LIST_TYPE.search(types))
        - 2 * (cards > 5 and not is_shown)
        - (cards > 5 and not (declared or can_buy or shown.sku))
    )
    return evidence >= 2


def _is_home(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[^/?]+/?(?:index\.\w+)?", url))

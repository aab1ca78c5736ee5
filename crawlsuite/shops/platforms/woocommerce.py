"""WooCommerce.

The feed is the Store API, under `/wp-json/` or, with plain permalinks, `?rest_route=`. It gives
the SKU, brand, prices and stock of simple and external products, and states their total.

A variable product is read from its page, whose form holds every variation. Above 30 variations
the form holds none, and they are read from the API's list of variations. A grouped product has no
price of its own, and is read from its page too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from crawlsuite.extract.json_values import Thing, objects, plain_text
from crawlsuite.extract.markup import Document, absolute_url, attribute, text_of
from crawlsuite.extract.prices import plain_price
from crawlsuite.extract.urls import home_of, on_site
from crawlsuite.shops.platforms.base import (
    Feed,
    FeedPage,
    Platform,
    forms_with,
    html_text,
    page_number,
    stock,
)
from crawlsuite.shops.reading.claims import Claim, image_urls, load_json, words_in
from crawlsuite.shops.variants import Lineup

_SOURCE = "WooCommerce variations"
_MAX_IN_A_FORM = 30
_VARIATIONS = "&type=variation"
_API = re.compile(r"""href=["']([^"'?]{0,200}(?:/wp-json/|\?rest_route=/))["']""")
_PLAIN_PERMALINK = re.compile(r"/\?product(?:_cat)?=")
_POST_ID = re.compile(r"\bpostid-(\d+)")
_OWN_SKU = ".product_meta .sku, .wp-block-woocommerce-product-sku .sku"


class WooCommerceFeed(Feed):
    sign = re.compile(r"plugins/woocommerce|woocommerce[-_](?:no-js|page|params)|WooCommerce \d")

    def __init__(self, html: str, url: str) -> None:
        super().__init__(html, url)
        self._waiting: dict[str, Thing] = {}  # Products that lack variations still, by address.
        self._variations: dict[str | None, Claim] = {}
        self._total: int | None = None

    def locate(self, html: str, url: str) -> str:
        linked = on_site(filter(None, (absolute_url(url, api) for api in _API.findall(html))), url)
        usual = "?rest_route=/" if _PLAIN_PERMALINK.search(html) else "wp-json/"
        api = linked[0] if linked else home_of(url) + usual
        return f"{api}wc/store/v1/products{'&' if '?' in api else '?'}per_page=100"

    def entries(self, data: object) -> object:
        return data

    def product_url(self, entry: Thing) -> str | None:
        url = absolute_url(self.address, plain_text(entry.get("permalink")) or "")
        return next(iter(on_site([url], self.address)), None) if url else None

    def read_entries(
        self, url: str, entries: list[Thing], headers: Mapping[str, str]
    ) -> FeedPage | None:
        if _VARIATIONS in url:
            return self._read_variations(url, entries)
        page = super().read_entries(url, entries, headers)
        if page is None:
            return None
        if re.fullmatch(r"\d{1,9}", total := headers.get("x-wp-total", "")):
            self._total = int(total)
        page.total = self._total
        if self._waiting and not page.more:
            page.more.append(self.page_url(1) + _VARIATIONS)
        return page

    def take(self, page: FeedPage, url: str, entry: Thing) -> None:
        variations, prices = objects(entry.get("variations")), _prices(entry)
        has_parts = variations or entry.get("type") in ("variable", "grouped")
        if len(variations) > _MAX_IN_A_FORM:
            self._waiting[url] = entry
        elif has_parts or not prices or prices.get("price_range"):
            page.add(url, None)
        else:
            page.add(url, _product(entry, [_offer(entry)]))

    def _read_variations(self, url: str, entries: list[Thing]) -> FeedPage:
        page, known = FeedPage(total=self._total), len(self._variations)
        self._variations |= {offer.id: offer for offer in map(_offer, entries)}
        for address, entry in list(self._waiting.items()):
            if all(words_in(one, "id") in self._variations for one in objects(entry["variations"])):
                del self._waiting[address]
                page.add(address, _product(entry, self._variations_of(entry)))
        if self._waiting and len(self._variations) > known:
            page.more.append(self.page_url(page_number(url) + 1) + _VARIATIONS)
        elif self._waiting:
            page.fault = f"the feed lacks variations of {next(iter(self._waiting))}"
        return page

    def _variations_of(self, parent: Thing) -> list[Claim]:
        labels = {
            (words_in(option, "name"), _slug(term.get("slug"))): words_in(term, "name")
            for option in objects(parent.get("attributes"))
            for term in objects(option.get("terms"))
        }
        variants = []
        for listed in objects(parent["variations"]):
            variant = self._variations[words_in(listed, "id")]
            variant.name = _options(
                labels.get((words_in(one, "name"), slug), slug)
                for one in objects(listed.get("attributes"))
                if (slug := _slug(one.get("value")))
            )
            variants.append(variant)
        return _with_own_skus(variants, words_in(parent, "sku"))


def _prices(entry: Thing) -> Thing:
    """Empty unless it is known where their decimal point is."""
    prices = next(iter(objects(entry.get("prices"))), {})
    return prices if prices.get("currency_minor_unit") in range(9) else {}


def _product(entry: Thing, variants: list[Claim]) -> Lineup:
    return Lineup(
        _SOURCE,
        name=html_text(entry.get("name")),
        brand=words_in(entry.get("brands"), "name"),
        currency=plain_text(_prices(entry).get("currency_code")),
        category=words_in(entry.get("categories"), "name"),
        description=html_text(entry.get("description") or entry.get("short_description")),
        images=image_urls(entry.get("images")),
        variants=variants,
    )


def _offer(entry: Thing) -> Claim:
    prices = _prices(entry)

    def money(key: str) -> float | None:
        minor_units = plain_price(prices.get(key))
        return minor_units and minor_units / 10 ** prices["currency_minor_unit"]

    return Claim(
        _SOURCE,
        id=words_in(entry, "id"),
        sku=words_in(entry, "sku"),
        price=money("price"),
        regular_price=money("regular_price"),
        availability=stock(entry.get("is_in_stock"), is_back_order=entry.get("is_on_backorder")),
    )


def claims(page: Document) -> Iterator[Lineup]:
    classes = attribute(page.tree.body, "class") if page.tree.body else ""
    post = _POST_ID.search(classes) if "single-product" in classes.split() else None
    product_id = post[1] if post else None
    forms = (  # Some themes give each related product a form.
        form
        for form in forms_with(page, "data-product_variations")
        if not product_id or attribute(form, "data-product_id") in (product_id, "")
    )
    form = next(forms, None)
    if not (form or product_id):
        return
    sku = page.tree.css_first(_OWN_SKU)
    lineup = Lineup(_SOURCE, id=product_id)
    if form:
        _read_form(form, lineup)
        _with_own_skus(lineup.variants, text_of(sku))
    elif text_of(sku) == product_id:
        lineup.sku = product_id
    yield lineup


def _read_form(form: LexborNode, lineup: Lineup) -> None:
    labels, selected = {}, {}
    for select in form.css("select"):
        for option in select.css("option"):
            name, slug = attribute(select, "name"), _slug(attribute(option, "value"))
            labels[name, slug] = text_of(option)
            if "selected" in option.attrs:
                selected[name] = slug
    for item in objects(load_json(attribute(form, "data-product_variations"))):
        options = next(iter(objects(item.get("attributes"))), {})
        # An option with no value is one that the variation has in any.
        slugs = {name: slug for name, value in options.items() if (slug := _slug(value))}
        is_back_order = "on-backorder" in str(item.get("availability_html"))
        variant = Claim(
            _SOURCE,
            id=words_in(item, "variation_id"),
            name=_options(labels.get(pair, pair[1]) for pair in slugs.items()),
            sku=words_in(item, "sku"),
            price=plain_price(item.get("display_price")),
            regular_price=plain_price(item.get("display_regular_price")),
            availability=stock(item.get("is_in_stock"), is_back_order=is_back_order),
        )
        lineup.variants.append(variant)
        lineup.price = lineup.price or variant.price
        if slugs and slugs.items() <= selected.items():
            lineup.chosen = lineup.chosen or variant.id


def _slug(value: object) -> str:
    return unquote(unescape(plain_text(value) or ""))


def _options(labels: Iterable[str | None]) -> str | None:
    return " / ".join(filter(None, labels)) or None


def _with_own_skus(variants: list[Claim], parents: str | None) -> list[Claim]:
    """A variation with no SKU reports its parent's, which is the only one that two can share."""
    counts = Counter(variant.sku for variant in variants)
    for variant in variants:
        if variant.sku == parents or counts[variant.sku] > 1:
            variant.sku = None
    return variants


PLATFORM = Platform(claims, WooCommerceFeed)

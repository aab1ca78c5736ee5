"""Shopify.

The feed, `/products.json`, gives each variant's SKU, options, prices and stock, and the vendor as
the brand. It has no barcodes, and ends at 25,000 products. It is read in the market of the home
page, such as `/en-ca/`, whose prices and currency are its own.

A product's page has the same in its theme's JSON, with barcodes. Some themes leave only the JSON
of analytics, which has no stock, barcode or former price.
"""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, urlsplit

from crawlsuite.extract.gtins import read_gtin
from crawlsuite.extract.json_values import Thing, objects, plain_text
from crawlsuite.extract.markup import Document
from crawlsuite.extract.prices import plain_price
from crawlsuite.extract.urls import home_of
from crawlsuite.shops.platforms.base import Feed, FeedPage, Platform, html_text, page_number, stock
from crawlsuite.shops.reading.brand import is_brand
from crawlsuite.shops.reading.claims import Claim, image_urls, load_json, words_in
from crawlsuite.shops.variants import Lineup

_SOURCE = "Shopify product JSON"
_PAGE_SIZE, _MAX_PRODUCTS = 250, 25_000
_MAX_SCRIPT = 1_000_000  # Characters. A product may have 2,048 variants.
_CURRENCIES = (
    re.compile(r"""Shopify\.currency\s*=\s*\{[^}]{0,200}?active["']?\s*:\s*["']([A-Z]{3})\b"""),
    re.compile(r'"(?:currencyCode|currency)"\s*:\s*"([A-Z]{3})"'),
)
_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*["']\\?/([\w-]*)\\?/?["']""")
_MARKET = re.compile(r"/([a-z]{2}(?:-[a-z]{2})?)(?:/|$)", re.IGNORECASE)
_VARIANTS = re.compile(r'"variants"\s*+:\s*+(?=\[\s*+\{)')
_VENDOR = re.compile(r'"vendor"\s*+:\s*+("(?:[^"\\]|\\.){0,255}+")')


class ShopifyFeed(Feed):
    sign = re.compile(r"cdn\.shopify\.com|/cdn/shop/|\bShopify\.(?:shop|theme|currency)\b")

    def locate(self, html: str, url: str) -> str:
        market = _ROOT.search(html) or _MARKET.match(urlsplit(url).path)
        self._root = home_of(url) + (f"{market[1]}/" if market and market[1] else "")
        self._currency = next((m[1] for sign in _CURRENCIES if (m := sign.search(html))), None)
        return f"{self._root}products.json?limit={_PAGE_SIZE}"

    def entries(self, data: object) -> object:
        return data.get("products") if isinstance(data, dict) else None

    def product_url(self, entry: Thing) -> str | None:
        handle = plain_text(entry.get("handle"))
        return handle and f"{self._root}products/{quote(handle, safe='')}"

    def read_entries(
        self, url: str, entries: list[Thing], headers: Mapping[str, str]
    ) -> FeedPage | None:
        page = super().read_entries(url, entries, headers)
        if page and page.more and page_number(url) * _PAGE_SIZE >= _MAX_PRODUCTS:
            page.more, page.fault = [], f"Shopify's feed ends at {_MAX_PRODUCTS:,} products"
        return page

    def take(self, page: FeedPage, url: str, entry: Thing) -> None:
        lineup = Lineup(
            _SOURCE,
            name=plain_text(entry.get("title")),
            brand=_brand(entry.get("vendor")),
            currency=self._currency,
            category=plain_text(entry.get("product_type")),
            description=html_text(entry.get("body_html")),
            images=image_urls(entry.get("images")),
            variants=[_variant(item, ints_per_unit=1) for item in objects(entry.get("variants"))],
        )
        page.add(url, lineup if lineup.variants else None)


def claims(page: Document) -> Iterator[Lineup]:
    scripts = (node.text() for node in page.tree.tags("script"))
    texts = [text for text in scripts if len(text) < _MAX_SCRIPT and '"public_title"' in text]
    lineups = list(filter(None, map(_lineup, texts)))
    # A theme may hold other products' JSON too. That of analytics is always the page's own.
    own = next((one for one in lineups if not one.variants[0].availability), None)
    if own:
        lineups = [one for one in lineups if one.variants[0].id == own.variants[0].id]
    if lineups:
        yield next((one for one in lineups if one.variants[0].availability), lineups[0])


def _lineup(script: str) -> Lineup | None:
    lists = list(_VARIANTS.finditer(script))
    if len(lists) != 1:  # A collection.
        return None
    items = objects(load_json(script[lists[0].end() :]))
    variants = [_variant(item, ints_per_unit=100) for item in items]
    if not variants:
        return None
    vendor = _VENDOR.search(script)
    brand = _brand(load_json(f"[{vendor[1]}]")) if vendor else None
    sku = variants[0].sku if len(variants) == 1 else None
    return Lineup(_SOURCE, sku=sku, price=variants[0].price, brand=brand, variants=variants)


def _brand(vendor: object) -> str | None:
    """Shopify fills in a vendor that the shop has left out, at first with "My Store"."""
    name = words_in(vendor)
    return name if is_brand(name) else None


def _variant(item: Thing, *, ints_per_unit: int) -> Claim:
    """Pages write whole numbers of hundredths, even of a currency that has none."""

    def money(key: str) -> float | None:
        price = plain_price(item.get(key))
        return price / ints_per_unit if price and isinstance(item[key], int) else price

    options, left = words_in(item, "public_title", "title"), item.get("inventory_quantity")
    has_run_out = item.get("inventory_management") and isinstance(left, int) and left <= 0
    return Claim(
        _SOURCE,
        id=words_in(item, "id"),
        name=None if options == "Default Title" else options,
        sku=words_in(item, "sku"),
        gtin=read_gtin(item.get("barcode")),
        price=money("price"),
        regular_price=money("compare_at_price"),
        availability=stock(item.get("available"), is_back_order=has_run_out),
    )


PLATFORM = Platform(claims, ShopifyFeed)

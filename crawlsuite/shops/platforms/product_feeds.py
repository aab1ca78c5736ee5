"""The public product feeds of Shopify and WooCommerce."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.json_values import objects, plain_text
from crawlsuite.extract.markup import absolute_url, text_of
from crawlsuite.extract.prices import plain_price
from crawlsuite.extract.urls import home_of, on_site
from crawlsuite.items import Product
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned.offers import read_size
from crawlsuite.shops.variants import ProductJson, expand

_SHOPIFY = re.compile(r"cdn\.shopify\.com|/cdn/shop/|\bShopify\.(?:shop|theme|currency)\b")
_SHOPIFY_CURRENCIES = (
    re.compile(r"""Shopify\.currency\s*=\s*\{[^}]{0,200}?active["']?\s*:\s*["']([A-Z]{3})\b"""),
    re.compile(r'"(?:currencyCode|currency)"\s*:\s*"([A-Z]{3})"'),
)
_SHOPIFY_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*["']/([\w-]+/)["']""")
_WOOCOMMERCE = re.compile(
    r"plugins/woocommerce|woocommerce[-_](?:no-js|page|params)|WooCommerce \d"
)
_WORDPRESS_API = re.compile(r"""href=["']([^"'?]{0,200}/wp-json/)["']""")

Entry = dict[str, Any]


@dataclass(frozen=True, slots=True)
class FeedPage:
    pages: list[ProductPage]
    to_fetch: list[str]  # Product pages that the feed cannot price.
    is_last: bool  # Only an empty page is: a shop may cap the size of a page.


class Feed(ABC):
    @abstractmethod
    def page_url(self, number: int) -> str:
        """The address of a page of the feed, counting from 1."""

    def read(self, body: bytes) -> FeedPage | None:
        """None when the body is not this feed, so that no part of one passes for the whole."""
        try:
            entries = self._entries(json.loads(body, strict=False))
        except (ValueError, RecursionError):
            return None
        if not isinstance(entries, list):
            return None
        pages, to_fetch = [], []
        for entry in entries:
            if not isinstance(entry, dict) or not (url := self._url(entry)):
                return None
            if products := self._products(entry, url):
                pages.append(ProductPage(products, set(), canonical=url, is_product=True))
            else:
                to_fetch.append(url)
        return FeedPage(pages, to_fetch, is_last=not entries)

    @abstractmethod
    def _entries(self, data: object) -> object:
        """Where the list of products should be."""

    @abstractmethod
    def _url(self, entry: Entry) -> str | None:
        """The product's page, if it is on the shop's site."""

    @abstractmethod
    def _products(self, entry: Entry, url: str) -> list[Product]:
        """Empty when the product's page must be read instead."""


@dataclass(frozen=True)
class ShopifyFeed(Feed):
    root: str
    currency: str | None

    def page_url(self, number: int) -> str:
        return f"{self.root}products.json?limit=250&page={number}"

    def _entries(self, data: object) -> object:
        return data.get("products") if isinstance(data, dict) else None

    def _url(self, entry: Entry) -> str | None:
        handle = plain_text(entry.get("handle"))
        return handle and f"{self.root}products/{quote(handle, safe='')}"

    def _products(self, entry: Entry, url: str) -> list[Product]:
        variants = objects(entry.get("variants"))
        if not variants:
            return []
        whole = replace(
            _product(url, plain_text(entry.get("title")), entry),
            currency=self.currency,
            category=plain_text(entry.get("product_type")),
            description=_html_text(entry.get("body_html")),
        )
        products = expand(whole, ProductJson(variants=variants))
        if len(products) == 1:
            return [replace(products[0], url=url)]
        if whole.size_known and not any(product.size_known for product in products):
            # They differ in something else, such as flavour, so the name's size is theirs.
            return [
                replace(product, amount=whole.amount, units=whole.units, size_known=True)
                for product in products
            ]
        return products


@dataclass(frozen=True)
class WooCommerceFeed(Feed):
    api: str

    def page_url(self, number: int) -> str:
        return f"{self.api}wc/store/v1/products?per_page=100&page={number}"

    def _entries(self, data: object) -> object:
        return data

    def _url(self, entry: Entry) -> str | None:
        url = absolute_url(self.api, plain_text(entry.get("permalink")) or "")
        return next(iter(on_site([url], self.api)), None) if url else None

    def _products(self, entry: Entry, url: str) -> list[Product]:
        prices = entry.get("prices")
        if not isinstance(prices, dict) or prices.get("price_range"):
            return []
        decimals = prices.get("currency_minor_unit")
        has_parts = entry.get("type") in ("variable", "grouped") or entry.get("variations")
        if has_parts or decimals not in range(9):
            return []
        minor_units = plain_price(prices.get("price"))
        categories = objects(entry.get("categories"))
        product = replace(
            _product(url, _html_text(entry.get("name")), entry),
            sku=plain_text(entry.get("sku")),
            price=minor_units and minor_units / 10 ** prices["currency_minor_unit"],
            currency=plain_text(prices.get("currency_code")),
            availability="InStock" if entry.get("is_in_stock", True) else "OutOfStock",
            category=_html_text(categories[0].get("name")) if categories else None,
            description=_html_text(entry.get("description") or entry.get("short_description")),
        )
        return [product]


def find_feed(home_html: str, home_url: str) -> Feed | None:
    """The feed of the platform that the home page is built on. The shop may have turned it off."""
    home = home_of(home_url)
    if _WOOCOMMERCE.search(home_html):
        linked = (absolute_url(home_url, href) for href in _WORDPRESS_API.findall(home_html))
        apis = on_site(filter(None, linked), home)
        return WooCommerceFeed(apis[0] if apis else f"{home}wp-json/")
    if _SHOPIFY.search(home_html):
        # A market, such as /en-gb/, has prices of its own, in the currency that its pages name.
        market = _SHOPIFY_ROOT.search(home_html)
        named = (match[1] for sign in _SHOPIFY_CURRENCIES if (match := sign.search(home_html)))
        return ShopifyFeed(home + (market[1] if market else ""), next(named, None))
    return None


def _product(url: str, name: str | None, entry: Entry) -> Product:
    size = read_size(name)
    sources = (plain_text(image.get("src")) for image in objects(entry.get("images")))
    images = filter(None, (absolute_url(url, source) for source in sources if source))
    return Product(
        url=url,
        name=name,
        amount=size.amount,
        units=size.units,
        size_known=size.known,
        images=list(dict.fromkeys(images)),
    )


def _html_text(value: object) -> str | None:
    html = plain_text(value)
    return html and text_of(LexborHTMLParser(html).body)

import json
import random
from urllib.request import urlopen

import pytest

from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import WebShop, data
from crawlsuite.shops.platforms.product_feeds import find_feed

HOME = "https://shop.example/"
SHOPIFY = find_feed('<script>Shopify.currency = {"active":"GBP"}</script>', HOME)
WOO = find_feed('<body class="woocommerce-no-js">', HOME)


def shopify(*variants, **fields):
    entry = {"handle": "tea", "title": "Tea", "variants": variants, **fields}
    return SHOPIFY.read(json.dumps({"products": [entry]}).encode()).pages[0].products


def woo(price="1250", decimals=2, **fields):
    prices = {"price": price, "currency_minor_unit": decimals, "currency_code": "EUR"}
    entry = {"name": "Tea &amp; jam", "permalink": f"{HOME}tea/", "prices": prices, **fields}
    return WOO.read(json.dumps([entry]).encode())


def test_a_shop_on_another_platform_has_no_feed():
    assert find_feed("<p>We left Shopify and WooCommerce.</p>", HOME) is None


def test_a_feed_is_looked_for_where_the_shop_is():
    for api, expected in [(f"{HOME}store/", f"{HOME}store/"), ("https://other.example/", HOME)]:
        feed = find_feed(f'<link href="{api}wp-json/"><body class="woocommerce-page">', HOME)
        assert feed.page_url(2) == f"{expected}wp-json/wc/store/v1/products?per_page=100&page=2"
    market = find_feed('Shopify.shop = "x"; Shopify.routes.root = "/en-gb/";', HOME)
    assert market.page_url(1) == f"{HOME}en-gb/products.json?limit=250&page=1"


def test_a_single_variant_is_the_product_itself():
    only = {"id": 1, "title": "Default Title", "sku": "T", "price": "4.500", "grams": 640}
    [tea] = shopify(only, body_html="<p>Dark</p><p>&amp; strong</p>")
    assert (tea.url, tea.price, tea.currency) == (f"{HOME}products/tea", 4.5, "GBP")
    assert (tea.description, tea.size_known) == ("Dark & strong", False)


def test_variants_are_distinct_in_any_order():
    skus = ["A", "A", None, None]
    variants = [{"id": n, "sku": sku, "price": f"{n}.00"} for n, sku in enumerate(skus)]
    prices = {product.url: product.price for product in shopify(*variants)}
    assert list(prices.values()) == [None, 1, 2, 3]
    assert {product.url: product.price for product in shopify(*variants[::-1])} == prices


@pytest.mark.parametrize(("options", "sizes"), [(["50 g", "250 g"], [50, 250]), ("AB", [100, 100])])
def test_the_size_is_the_option_else_the_name(options, sizes):
    products = shopify(*({"title": option} for option in options), title="Tea 100 g")
    assert [product.amount for product in products] == sizes


@pytest.mark.parametrize(
    ("price", "decimals", "expected"), [("1250", 2, 12.5), ("1250", 0, 1250), ("0", 2, None)]
)
def test_minor_units(price, decimals, expected):
    [tea] = woo(price, decimals, is_in_stock=False).pages[0].products
    assert (tea.name, tea.price, tea.availability) == ("Tea & jam", expected, "OutOfStock")


@pytest.mark.parametrize("fields", [{"type": "variable"}, {"decimals": None}, {"prices": None}])
def test_what_the_feed_cannot_price_is_fetched(fields):
    page = woo(**fields)
    assert (page.pages, page.to_fetch, page.is_last) == ([], [f"{HOME}tea/"], False)


def test_a_feed_of_another_site_is_not_believed():
    assert woo(permalink="https://other.example/tea/") is None


@pytest.mark.parametrize("body", [b"", b"<html>", b"\xff", b'{"code": "rest_no_route"}', b"[1]"])
def test_other_bodies_are_no_feed(body):
    assert SHOPIFY.read(body) is WOO.read(body) is None


def test_odd_values_give_no_wrong_address():
    chance = random.Random(0)
    for ware in WebShop("shopify", 300).products:
        entry = data.shopify_entry(ware, HOME[:-1]) | data.woocommerce_entry(ware, HOME[:-1])
        entry[chance.choice(list(entry))] = chance.choice([None, 0, "", " ", [], [1], {}, "//x"])
        for feed, body in [(SHOPIFY, {"products": [entry]}), (WOO, [entry])]:
            if read := feed.read(json.dumps(body).encode()):
                [url] = read.to_fetch + [page.canonical for page in read.pages]
                assert url.startswith(HOME)


@pytest.mark.parametrize("kind", ["shopify", "woocommerce"])
def test_a_model_shop_is_read_to_its_end(kind):
    shop = WebShop(kind, 60)
    with serve(shop) as address:
        feed = find_feed(urlopen(address).read().decode(), address)
        first, second = (feed.read(urlopen(feed.page_url(n)).read()) for n in (1, 2))
    assert (first.is_last, second.is_last) == (False, True)
    shop.products = [ware for ware in shop.products if address + ware.path not in first.to_fetch]
    assert len(shop.products) == len(first.pages) > 50
    read = {(one.name, one.sku, one.price) for page in first.pages for one in page.products}
    assert read == shop.expected()

import json

import pytest

from crawlsuite.shops.any_page import read_any_product
from crawlsuite.shops.platforms import find_feed

HOME = "https://shop.example/"
URL = f"{HOME}products/tea"
SIGN = '<script>Shopify.currency = {"active":"GBP"}</script>'
GTIN = "4006381333931"
SMALL = {"id": 11, "public_title": "50 g / Tin", "sku": "T-50", "price": 450}
LARGE = {"id": 12, "public_title": "250 g / Tin", "sku": "", "price": 1800}


def fed(*variants, **fields):
    feed, entry = find_feed(SIGN, HOME), {"handle": "tea", "title": "Tea", "variants": variants}
    body = json.dumps({"products": [entry | fields]}).encode()
    return feed.read(feed.first_url, body, {}).pages[0].products


def shown(*scripts, url=URL, markup=None):
    html = "".join(f"<script>var p = {json.dumps(script)};</script>" for script in scripts)
    html += f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    html += '<h1>Tea</h1><p class="price">£4.50</p><button>Add to cart</button>'
    return read_any_product(html, url).products


@pytest.mark.parametrize(
    ("script", "path", "root"),
    [
        ('Shopify.routes.root = "/en-ca/";', "", "en-ca/"),
        (r'Shopify.routes.root = "\/de\/";', "de", "de/"),
        ('Shopify.routes.root = "/";', "uk/", ""),
        ("", "fr-fr/", "fr-fr/"),
        ("", "collections/all", ""),
    ],
)
def test_the_feed_is_that_of_the_home_pages_market(script, path, root):
    feed = find_feed(SIGN + script, HOME + path)
    assert feed.first_url == f"{HOME}{root}products.json?limit=250&page=1"
    page = feed.read(feed.first_url, b'{"products": [{"handle": "tea"}]}', {})
    assert page.to_fetch == [f"{HOME}{root}products/tea"]


def test_the_end_of_a_feed_that_is_too_long_is_a_fault():
    feed = find_feed(SIGN, HOME)
    urls, faults = [feed.first_url], []
    for n, url in enumerate(urls):
        page = feed.read(url, json.dumps({"products": [{"handle": f"p{n}"}]}).encode(), {})
        urls += page.more
        faults.append(page.fault)
    assert faults == [None] * 99 + ["Shopify's feed ends at 25,000 products"]


def test_a_single_variant_is_the_product_itself():
    only = {"id": 1, "title": "Default Title", "sku": "T", "price": "4.500", "grams": 640}
    [tea] = fed(only, body_html="<p>Dark</p><p>&amp; strong</p>", vendor="Leafy")
    assert (tea.url, tea.price, tea.currency, tea.brand) == (URL, 4.5, "GBP", "Leafy")
    assert (tea.description, tea.size_known) == ("Dark & strong", False)
    assert (tea.variant, tea.platform_id, tea.availability) == (None, "1", None)


def test_the_vendor_that_shopify_fills_in_is_no_brand():
    assert fed({"price": "4.50"}, vendor="My Store")[0].brand is None


@pytest.mark.parametrize(("former", "regular"), [("6.00", 6), ("4.50", None), ("1.00", None)])
def test_a_regular_price_is_above_the_price(former, regular):
    assert fed({"price": "4.50", "compare_at_price": former})[0].regular_price == regular


def test_variants_are_distinct_in_any_order():
    skus = ["A", "A", None, None]
    variants = [{"id": n, "sku": sku, "price": f"{n}.00"} for n, sku in enumerate(skus)]
    prices = {product.url.removeprefix(URL): product.price for product in fed(*variants)}
    assert prices == {"#A": None, "#A-1": 1, "#variant-2": 2, "#variant-3": 3}
    assert {one.url.removeprefix(URL): one.price for one in fed(*variants[::-1])} == prices


@pytest.mark.parametrize(
    ("options", "sizes"), [(["50 g", "250 g"], [50, 250]), (["Mint", "Rose"], [100, 100])]
)
def test_the_size_is_the_option_else_the_name(options, sizes):
    products = fed(*({"title": option} for option in options), title="Tea 100 g")
    assert [product.amount for product in products] == sizes


@pytest.mark.parametrize(
    ("title", "options", "sizes"),
    [
        ("Cola 330 ml", ["Single", "6 Pack", "Case of 24", "x12"], [330, 1980, 7920, 3960]),
        ("Bar 40 g", ["Mint / Box of 12", "Mint / Twin Pack", "Case"], [480, 80, None]),
        ("Cola 6 x 330 ml", ["6 Pack", "12 Pack"], [1980, None]),
        ("Socks", ["3 Pack", "6 Pack"], [3, 6]),
        ("Boot", ["9", "L", "Red / L"], [None, None, None]),
    ],
)
def test_a_count_multiplies_the_size_in_the_name(title, options, sizes):
    products = fed(*({"title": option} for option in options), title=title)
    assert [one.amount if one.size_known else None for one in products] == sizes
    assert all(one.amount == 1 for one in products if not one.size_known)


def test_a_themes_json_gives_each_variant_its_own_values():
    back_order = {"available": True, "inventory_management": "shopify", "inventory_quantity": 0}
    variants = [
        SMALL | {"available": False, "barcode": GTIN, "compare_at_price": 600},
        LARGE | back_order | {"barcode": "4006381333932"},
    ]
    small, large = shown({"variants": [SMALL, LARGE]}, {"vendor": "Leafy", "variants": variants})
    assert (small.url, small.name, small.variant) == (f"{URL}#T-50", "Tea", "50 g / Tin")
    assert (small.gtin, small.regular_price, small.availability) == (GTIN, 6, "OutOfStock")
    assert (large.url, large.sku, large.price) == (f"{URL}#variant-12", None, 18)
    assert (large.gtin, large.regular_price, large.availability) == (None, None, "PreOrder")
    assert small.brand == large.brand == "Leafy"


def test_analytics_tell_no_stock_but_markup_may():
    analytics = {"variants": [SMALL, LARGE | {"sku": "T-250"}]}
    assert shown(analytics)[1].availability is None
    offers = [
        {"sku": "T-50", "price": 4.5, "availability": "InStock"},
        {"sku": "T-250", "price": 18, "availability": "OutOfStock"},
    ]
    products = shown(analytics, markup={"@type": "Product", "name": "Tea", "offers": offers})
    assert [one.availability for one in products] == ["InStock", "OutOfStock"]
    assert [one.platform_id for one in products] == ["11", "12"]


def test_the_variant_in_the_address_comes_first():
    products = shown({"variants": [SMALL, LARGE]}, url=f"{URL}?variant=12")
    assert [one.platform_id for one in products] == ["12", "11"]


def test_another_products_json_is_passed_over():
    upsell = {"variants": [SMALL | {"id": 99, "available": True}]}
    assert [one.platform_id for one in shown(upsell, {"variants": [SMALL, LARGE]})] == ["11", "12"]

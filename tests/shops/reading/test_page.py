import json
import random
import re
from dataclasses import replace
from html import escape

import pytest

from crawlsuite.demo.shops import NAMES, Shop, pages
from crawlsuite.shops.any_page import read_any_product

URL = "https://shop.example/kettle"
BUY = "<button>Add to cart</button>"


def read(body, head="", title="Steel Kettle"):
    return read_any_product(f"<head>{head}</head><main><h1>{title}</h1>{body}</main>", URL)


def shown(body, head=""):
    return read(body, head).products[0]


def json_ld(**fields):
    data = {"@graph": [{"@type": "Product", "name": "Steel Kettle", **fields}]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def cards(count):
    card = '<li class="item"><h3><a href="/p{0}">Mug {0}</a></h3><b class="price">${0}.50</b>{1}'
    return "<ul>" + "".join(card.format(n + 1, BUY) for n in range(count)) + "</ul>"


@pytest.mark.parametrize(
    ("body", "price", "currency"),
    [
        ('<p class="price"><del>$30.00</del> <ins>$25.00</ins></p>', 25, None),
        ("<p>Was: £30</p><p>Save £5</p><p>£25</p>", 25, "GBP"),
        ("<p>4 payments of $5.00</p><p>$9/month</p><p>$20.00</p>", 20, None),
        ("<p>Versand: 4,90 €</p><p>1.299,00 €</p>", 1299, "EUR"),
        ('<p class="price">173<sup>34</sup> <span>Lei</span></p>', 173.34, "RON"),
        ("<p>арт. 00123</p><p>12 079 ₽</p>", 12079, "RUB"),
        ("<p>Free shipping</p><p>$20.00</p>", 20, None),
        ("<p>CHF 19.50</p>", 19.5, "CHF"),
        (cards(2) + '<p class="price">R$ 25,90</p>', 25.9, "BRL"),
        (cards(3), None, None),
        ("<p>Price on request</p>" + cards(1), None, None),
    ],
)
def test_the_current_price_is_found_among_other_sums(body, price, currency):
    product = shown(body + BUY)
    assert (product.price, product.currency) == (price, currency)


def test_markup_is_checked_against_the_page():
    head = json_ld(offers={"price": "30.00", "priceCurrency": "CAD"})
    assert shown('<p class="price"><s>$30.00</s> $25.00</p>', head).price == 25
    page = read('<p class="price">$30.00</p>', head)
    assert page.products[0].currency == "CAD"
    assert page.sources["price"] == "JSON-LD price, shown on the page"


@pytest.mark.parametrize(
    "head",
    [
        json_ld(offers={"@type": "AggregateOffer", "lowPrice": 25}),
        json_ld(
            offers={"priceSpecification": [{"priceType": "ListPrice", "price": 30}, {"price": 25}]}
        ),
        json_ld(offers={"price": 25}).replace("25}", "25,}"),
        json_ld(description="QUOTE", offers={"price": 25}).replace("QUOTE", 'a 5" lid'),
        '<meta property="product:price:amount" content="25.00">',
        '<script id="__NEXT_DATA__">'
        '{"props": {"product": {"name": "Steel Kettle", "price": 25}}}</script>',
    ],
)
def test_a_price_that_only_markup_has(head):
    page = read("", head)
    assert (page.products[0].price, page.is_product, page.needs_browser) == (25, True, False)


@pytest.mark.parametrize(
    "label", ["SKU:", "Artikelnummer", "Réf.", "Código do produto:", "Артикул:", "商品編號："]
)
def test_the_labelled_sku(label):
    assert shown(f"<p>{label} <b>Kt-1056</b></p><p>$5</p>").sku == "Kt-1056"


@pytest.mark.parametrize(
    ("body", "markup", "expected"),
    [
        ("<p>Out of stock</p>", None, "OutOfStock"),
        ("<p>Нет в наличии</p>", "InStock", "OutOfStock"),
        ('<p class="size-medium">Nicht lieferbar</p>', None, "OutOfStock"),
        ("<button disabled>Add to cart</button><p>Épuisé</p>", None, "OutOfStock"),
        ("", "https://schema.org/SoldOut", "OutOfStock"),
        ("<p hidden>Sold out</p>" + BUY, None, "InStock"),
        ('<p class="swatch">Sold out</p>' + BUY, None, "InStock"),
        ('<div class="related"><p>Sold out</p></div>', None, None),
    ],
)
def test_availability(body, markup, expected):
    head = json_ld(offers={"price": 5, "availability": markup})
    assert shown("<p>$5</p>" + body, head).availability == expected


SIZES = [("A", "100 g", 5), ("B", "250 g", 11)]
SHOPIFY = [{"sku": s, "public_title": t, "price": p * 100} for s, t, p in SIZES]
WOO = [{"sku": s, "attributes": {"size": t}, "display_price": p} for s, t, p in SIZES]


@pytest.mark.parametrize(
    "data",
    [
        f"<script>var product = {json.dumps({'variants': SHOPIFY})};</script>",
        f'<form data-product_variations="{escape(json.dumps(WOO))}"></form>',
        json_ld(hasVariant=[{"sku": s, "size": t, "offers": {"price": p}} for s, t, p in SIZES]),
    ],
)
def test_the_shown_variant_comes_first(data):
    products = read('<p class="price">$11.00</p>' + data).products
    assert [(p.url, p.name, p.price, p.amount) for p in products] == [
        (URL + "#B", "Steel Kettle", 11, 250),
        (URL + "#A", "Steel Kettle", 5, 100),
    ]


def test_the_first_variant_has_its_own_stock():
    offers = [
        {"sku": "K-S", "price": 24, "availability": "OutOfStock"},
        {"sku": "K-L", "price": 24, "availability": "InStock"},
    ]
    products = read(f'<p class="price">£24.00</p>{BUY}', json_ld(sku="K", offers=offers)).products
    assert [one.availability for one in products] == ["OutOfStock", "InStock"]


def test_cards_are_read_unless_the_page_is_plainly_a_products():
    offer, markup = f'<p class="price">£24.00</p>{BUY}', json_ld(offers={"price": 24})
    plain = read(offer + cards(4), markup)
    assert (plain.is_product, plain.cards) == (True, [])
    assert len(read(offer + cards(4)).cards) == 4
    assert len(read(cards(4) + offer, markup).cards) == 4


def test_other_pages_are_not_products():
    marked = "".join(json_ld(name=f"Mug {n}", offers={"price": n}) for n in range(1, 9))
    assert not read(cards(8), marked, title="Mugs").is_product
    assert not read('<p class="price">$25.00</p>', title="Your cart").is_product
    story = '<meta property="og:type" content="article">'
    assert not read("<p>It cost $25.</p>", story, title="My kettle").is_product


def test_an_empty_shell_needs_a_browser():
    page = read_any_product('<div id="root"></div><script src="/app.js"></script>', URL)
    assert (page.needs_browser, page.is_product, page.products[0].url) == (True, False, URL)


@pytest.mark.parametrize("renamed", ["nothing", "price", "title"])
@pytest.mark.parametrize("name", NAMES)
def test_model_shops(name, renamed):
    shop = Shop(name, 20)

    def visit(html, path):
        html = re.sub('class="[^"]*"', lambda found: found[0].replace(renamed, "x"), html)
        return read_any_product(html, "http://shop.example" + path)

    found = []
    for n, record in enumerate(shop.products):
        page = visit(pages.product(shop.theme, record, shop.products[n + 1 : n + 5]), record.path)
        assert page.is_product
        found += [product for product in page.products if product.price and record.listed]

    def by_url(products):
        if renamed == "price":  # Nothing then says that the other sum is a former price.
            products = [replace(product, regular_price=None) for product in products]
        return {product.url: product for product in products}

    assert by_url(found) == by_url(shop.expected("http://shop.example"))
    assert not visit(pages.home(shop.theme, shop.products[:4]), "/").is_product
    assert not visit(pages.listing(shop.theme, "green", shop.products, 1, 2), "/green/").is_product


def test_odd_input_still_gives_a_product():
    rng = random.Random(1)
    values = [None, True, 1e400, -1, "", "x", [], [[]], {}, {"offers": [1]}, [{"price": {}}]]
    parts = ["<h1>", "</h1>", "$", "12", "<sup>", "99", "€", "SKU", "<a href=/x>", "<frameset>"]
    parts += ["<p class=price>", "\0", "İ", "<b itemprop=price>", "<link rel=canonical href=//[>"]
    keys = ("name", "sku", "offers", "image", "hasVariant", "category")
    for _ in range(500):
        head = json_ld(**{key: rng.choice(values) for key in rng.sample(keys, 3)})
        html = head + "".join(rng.choices(parts, k=rng.randrange(20)))
        assert read_any_product(html, URL).products[0].url == URL


def test_a_heading_of_sums_is_no_name():
    page = read(f"<h1>Steel Kettle</h1>{BUY}", "<title>Our shop</title>", title="€36.00")
    assert (page.products[0].name, page.products[0].price) == ("Steel Kettle", 36)


def test_a_price_before_the_discount_is_the_regular_one():
    prices = '<p class="non-discounted-price">Price: €30.00</p><p class="price">Yours: €25.00</p>'
    product = shown(prices + BUY)
    assert (product.price, product.regular_price) == (25, 30)


def test_a_sentence_about_the_cart_is_no_button():
    assert not read("<p>Price: <b>€4.50</b></p><p>Ask after you add to cart.</p>").is_kind_sure

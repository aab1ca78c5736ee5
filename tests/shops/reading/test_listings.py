import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlsuite.shops.any_page import read_any_product
from crawlsuite.shops.page import Card

SITE = "https://shop.example"
BUY = "<button>Add to cart</button>"
GRID = (
    '<div class="cell"><a class="brand" href="/acme"><img alt="Acme"></a>'
    '<a href="/p{n}#top"><img alt="Photo"></a><div><h3><a href="/p{n}">Mug {n}</a></h3>{offer}'
    '<a href="/cart?add={n}">Add to cart</a><a href="/wishlist/{n}">Keep for later</a></div></div>'
)
ROW = '<tr><td><a href="/p{n}">Mug {n}</a></td><td>{offer}</td></tr>'
PLAIN = '<li><a href="/p{n}">Mug {n}</a> <b>{offer}</b></li>'
WRAPPED = '<a href="/p{n}"><img><span class="name">Mug {n}</span><p>{offer}</p></a>'


def read(body, title="Mugs", head="", path="/mugs", frame=""):
    html = f"<head>{head}</head><body>{frame}<main><h1>{title}</h1>{body}</main>"
    return read_any_product(html, SITE + path, use_platforms=False)


def cards(count, make=GRID, offer="${n}.50", first=1):
    numbers = range(first, first + count)
    inner = "".join(make.format(n=n, offer=offer.format(n=n)) for n in numbers)
    return f"<table>{inner}</table>" if make is ROW else f"<div>{inner}</div>"


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def main_paths(page):
    return [card.url.removeprefix(SITE) for card in page.cards if card.is_main]


SIDE_BOX = f"<aside>{cards(2, first=90)}</aside>"


@pytest.mark.parametrize("count", [1, 2, 9])
@pytest.mark.parametrize("make", [GRID, ROW, PLAIN, WRAPPED], ids=["grid", "row", "plain", "link"])
def test_a_listing_is_read_as_cards(make, count):
    page = read(cards(count, make))
    assert page.cards == [Card(f"{SITE}/p{n}", f"Mug {n}", n + 0.5) for n in range(1, count + 1)]
    assert (page.is_product, page.is_kind_sure) == (False, count > 1)


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        ("<del>$30.00</del> <ins>$25.00</ins>", 25),
        ('<i class="normal">$30.00</i><i class="special">$25.00</i><i>Save: $5.00</i>', 25),
        ('<p class="list-price"><i class="old">$30</i><i class="sale">$25</i></p>', 25),
        ('<p class="list-price">$25.00</p>', 25),
        ("<p>$122.00 <span>Ex Tax: $100.00</span></p>", 122),
        ("<p>£10.00 ex VAT</p><p>£12.00 inc VAT</p>", 12),
        ("<p>$25.00</p><p>Member price $20.00</p>", 25),
        ("<p>1&nbsp;079€<sup>95</sup></p>", 1079.95),
        ("<i>R$</i><i>2.899,99</i><p>10x de R$ 289,99</p>", 2899.99),
        ("<i>150</i><i>,</i><i>85</i><i>EUR</i>", 150.85),
        ("<p>$15.00 - $20.00</p>", None),
        ("<p>$100.00</p><s>$75.00</s>", None),
    ],
)
def test_a_cards_price_is_what_a_visitor_pays(offer, price):
    assert [card.price for card in read(cards(3, offer=offer)).cards] == [price] * 3


@pytest.mark.parametrize("offer", ["Call for price", "Log in to see prices", "Sold out"])
def test_cards_need_no_price(offer):
    page = read(cards(3, PLAIN, offer))
    assert (main_paths(page), page.is_product) == (["/p1", "/p2", "/p3"], False)


def test_a_card_with_no_offer_is_known_by_its_neighbours():
    items = (PLAIN.format(n=n, offer=offer) for n, offer in enumerate(["$5", "$6", ""]))
    assert main_paths(read(f"<ul>{''.join(items)}</ul>")) == ["/p0", "/p1", "/p2"]


def test_stock_marks():
    marks = ["<p>In stock</p>", "<p>Sold out</p>", "<p hidden>Sold out</p>", ""]
    body = "".join(GRID.format(n=n, offer=f"<p>$5</p>{mark}") for n, mark in enumerate(marks))
    assert [card.availability for card in read(body).cards] == ["InStock", "OutOfStock", None, None]
    badged = read(cards(9, offer="<p>$5</p><p>Sold out</p>"))
    assert {card.availability for card in badged.cards} == {None}


@pytest.mark.parametrize(
    "make",
    [
        '<li><a href="/c{n}"><img></a><h3><a href="/c{n}">Teas {n}</a></h3></li>',
        '<li><h3><a href="/c{n}">Teas {n}</a></h3><p>12 products</p><p>From $5</p></li>',
        '<li><h3><a href="/category/c{n}">Teas {n}</a></h3><p>From $5</p></li>',
        '<div><a href="/c{n}"><img><br>Gifts under ${n}0</a></div>',
        '<li><a href="/mugs?max={n}0">Under ${n}0</a></li>',
        '<li><h3><a href="/s{n}">Story {n}</a></h3><p>Our new roaster cost us $900 in all</p></li>',
        '<li><h3><a href="https://else.example/{n}">Mug {n}</a></h3><p>$5</p></li>',
    ],
)
def test_tiles_filters_and_teasers_are_no_cards(make):
    menu = "".join(f'<a href="/page{n}">Page</a>' for n in range(5))
    assert read(cards(4, make), frame=menu).cards == []


def test_a_cards_other_offers_are_no_cards():
    others = '<ul><li><a href="/sellers/{n}">Other sellers</a> from $1</li><li>'
    others += '<a href="/used/{n}">Used ones</a> from $1</li></ul>'
    assert main_paths(read(cards(2, offer="<p>$5</p>" + others))) == ["/p1", "/p2"]


def test_cards_whose_prices_come_by_script():
    make = '<div><h3><a href="/p{n}">Mug {n}</a></h3><span class="price"></span></div>'
    assert main_paths(read(cards(2, make))) == ["/p1", "/p2"]


def test_a_shop_may_link_to_another_address_of_its_own():
    page = read(cards(2, PLAIN.replace('"/p', '"https://shop.test/p')))
    assert main_paths(page) == ["https://shop.test/p1", "https://shop.test/p2"]


def test_only_the_pages_own_list_is_main():
    page = read(f'<div class="carousel">{cards(6, first=50)}</div>{cards(2)}', frame=SIDE_BOX)
    assert (main_paths(page), len(page.cards)) == (["/p1", "/p2"], 10)


def test_a_list_in_json_ld_gives_cards():
    item = {"@type": "Product", "name": "Mug", "url": "/p1", "offers": {"price": 4}}
    members = [{"item": item}, {"item": {"@type": "Thing", "url": "/teas"}}]
    data = {"@type": "ItemList", "numberOfItems": 40, "itemListElement": members}
    page = read("", head=json_ld(data))
    assert (page.cards, page.stated_count) == ([Card(f"{SITE}/p1", "Mug", 4)], 40)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Showing 1–4 of 57 results", 57),
        ("Displaying <b>1</b> to <b>4</b> (of <b>42</b> Products)", 42),
        ("Showing 1 to 4 of 12 (3 Pages)", 12),
        ("<b>201</b> results - showing <b>1</b> to <b>4</b>.", 201),
        ("Showing 4 of 1,057 products", 1057),
        ("Showing all 4 results", 4),
        ("Найдено 57 товаров", 57),
        ("Товаров: 57", 57),
        ("Ergebnisse 1 – 4 von 1.204 werden angezeigt", 1204),
        ("Il y a 57 produits.", 57),
        ("共 57 件", 57),
        ("Page 1 of 15", None),
        ("1-4 of 57 reviews", None),
        ("24 products per page", None),
        ('<span class="cart">5 items</span>', None),
        ("<label>9 products</label>", None),
        ("<span>9 products</span></div><div><span>12 products</span>", None),
        ("2 products", None),
        ('<span>4 products</span><a rel="next" href="?page=2">Next page of them</a>', None),
    ],
)
def test_stated_count(line, count):
    assert read(f"<div>{line}</div>{cards(4)}").stated_count == count


@pytest.mark.parametrize(
    ("body", "is_sure"),
    [
        (f"<p>$25.00</p>{BUY}", True),
        ('<p>25,00 €</p><form action="/basket/add/1"><button>Kaufen</button></form>', True),
        (f'<p>$25.00</p>{BUY}<div class="related">{cards(9)}</div>', True),
        (f"<p>$25.00</p>{BUY}{cards(9)}", False),
        ("<p>Call for price</p>", False),
        ("<p>Log in to see prices</p>", False),
        (f"<p>Free</p>{BUY}", False),
    ],
)
def test_product_pages(body, is_sure):
    page = read(body, "Steel Kettle", path="/kettle", frame=SIDE_BOX)
    assert (page.is_product, page.is_kind_sure, main_paths(page)) == (True, is_sure, [])
    assert page.cards


@pytest.mark.parametrize(
    ("title", "body", "path"),
    [
        ("Conditions of Use", "<p>Be kind.</p>", "/page?id=1"),
        ("Shipping & Returns", "<p>Standard</p><p>$4.95</p>", "/page?id=2"),
        ("Back soon", "<p>We are working on the shop.</p>", "/kettle"),
        ("Steel Kettle", f"<p>$25.00</p>{BUY}", "/index.php?page=product_reviews&id=1"),
        ("Write a review: Steel Kettle", f"<p>$25.00</p>{BUY}", "/kettle/opinion"),
        ("Mugs", f"<p>57 products</p><p>$50</p><p>Out of stock</p>{cards(4)}", "/mugs"),
        ("Welcome", cards(6), "/"),
    ],
)
def test_other_pages(title, body, path):
    assert not read(body, title, path=path, frame=SIDE_BOX).is_product


def test_a_story_has_no_list_of_its_own():
    page = read(cards(4, PLAIN), "Our year", json_ld({"@type": "BlogPosting"}))
    assert (page.is_product, main_paths(page), len(page.cards)) == (False, [], 4)


PARTS = [
    *("<div>", "</div>", "<li>", "<h1>", "</h1>", "<h3>", "</a>", "<img>", "<sup>", "<del>"),
    *('<a href="/a">', '<a href="/b#c">', '<a href="http://[">', '<p class="price">', BUY),
    *("Mug", "$", "5", "99", ",", "$5.50", "1-2 of 9 results", "Sold out"),
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=40))
def test_any_markup_gives_distinct_cards_on_the_site(parts):
    page = read_any_product("".join(parts), SITE + "/mugs")
    urls = [card.url for card in page.cards]
    assert len(urls) == len(set(urls))
    assert set(urls) <= {f"{SITE}/a", f"{SITE}/b"}
    assert not (page.is_product and main_paths(page))


def test_one_block_with_no_price_is_not_the_pages_list():
    page = read(cards(1, PLAIN, "Sold out"))
    assert (main_paths(page), len(page.cards)) == ([], 1)


def test_a_short_list_is_main_above_a_longer_row():
    page = read(f"{cards(2)}<section><h2>New this month</h2>{cards(6, PLAIN, first=50)}</section>")
    assert main_paths(page) == ["/p1", "/p2"]


def test_a_name_may_be_short_or_read_like_a_button():
    names = ["Mug", "茶", "Shipping Box", "View Finder"]
    body = "".join(GRID.replace("Mug {n}", x).format(n=n, offer="$5") for n, x in enumerate(names))
    assert [card.name for card in read(body).cards] == names

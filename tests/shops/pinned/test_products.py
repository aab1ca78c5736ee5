import json
import random
from html import escape

import pytest

from crawlsuite.items import Product
from crawlsuite.shops.pinned.products import read_product
from spiders.stores.gutenberg import Gutenberg
from spiders.stores.rusteaco import Rusteaco
from spiders.stores.tea101 import Tea101
from spiders.stores.wintergreen import Wintergreen

URL = "http://shop.test/catalog/tea/sencha/"
TITLE = '<h1 id="pagetitle" class="product__title">Сенча</h1>'
DESCRIPTION = '<div itemprop="description">Свежий</div>'


def read(html, store=Gutenberg, url=URL):
    return read_product(TITLE + html, url, store.selectors)


def product(html, store=Gutenberg):
    (only,) = read(html, store).products
    return only


def price(text, attributes='class="price"'):
    return f'<div {attributes}><span class="price_value">{text}</span></div>'


def sku(text):
    return f'<span class="article__value">{text}</span>'


def card(n, style="listed"):
    link = f'<a href="/catalog/tea/other-{n}/">Другой чай</a>'
    facts = f'{sku(f"X{n}")}{price(n + 1)}<span class="price_measure">/кг</span>'
    return {
        "listed": f'<div><div class="item-title">{link}</div>{facts}</div>',
        "plain": f"<li>{facts}{link}</li>",
        "wrapped": link.replace("</a>", f"{facts}</a>"),
        "named": f'<div class="related-goods">{facts}</div>',
    }[style]


def insales(variants, html="", url=URL):
    data = escape(json.dumps({"variants": variants}))
    form = f'<form class="product" data-product-json="{data}">{html}</form>'
    return read(form, Rusteaco, url).products


def test_a_page_with_only_a_name_and_a_price():
    page = read(price("350"))
    assert page.products == [Product(URL, "Сенча", price=350, currency="RUB", units="шт")]
    assert page.unmatched == {"sku", "size", "description", "breadcrumbs", "images"}
    assert page.is_product


@pytest.mark.parametrize("store", [Gutenberg, Wintergreen])
@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (price("1.250 руб.", 'class="price" data-value="1250.5"'), 1250.5),
        (price(900) + price(1200, 'class="price discount"'), 900),
        (price(1200, 'class="price discount"') + price(900), 900),
        (price("<s>1200</s> 900"), 900),
        (price("<b>990</b> <b>850</b>"), 990),
        (price("<b>990</b><sup>,50</sup>"), 990.5),
        (price(0, 'class="price" data-value="0"') + price(2400), 2400),
        ('<meta itemprop="price" content="0">' + price(70), 70),
        (price("Цена по запросу") + price(50), None),
        (price(1200, 'class="price discount"'), None),
        (price(0), None),
    ],
)
def test_price(store, html, expected):
    assert product(html, store).price == expected


def test_recommendations_never_lend_their_values():
    rng = random.Random(6)
    for _ in range(500):
        own_price, own_sku = rng.choice([700, None]), rng.choice(["007", None])
        main = (price(own_price) if own_price else "") + (sku(own_sku) if own_sku else "")
        style = rng.choice(["listed", "plain", "wrapped", "named"])
        before, after = (
            "".join(card(n, style) for n in rng.sample(range(99), rng.randrange(4))) for _ in "ab"
        )
        parts = [before, main + rng.choice(["", DESCRIPTION]), after]
        html = "".join(rng.choice(["{}", "<div>{}</div>"]).format(part) for part in parts)
        found = product(rng.choice(["{}", "<section>{}</section>"]).format(html))
        assert (found.price, found.sku, found.size_known) == (own_price, own_sku, False), html


@pytest.mark.parametrize(
    "extra",
    [
        '<div itemprop="description">См. <a href="/catalog/tea/other/">другой чай</a></div>',
        '<a href="/catalog/tea/sencha-250/">250 г</a>',
        '<a href="/catalog/tea/">Весь чай</a><a href="?action=BUY">Купить</a>',
        DESCRIPTION + '<div><div class="item-title"><a href="/other/">Без цены</a></div></div>',
    ],
)
def test_a_link_beside_the_price_does_not_make_a_card(extra):
    assert product(f"<div>{price(700)}{extra}</div>").price == 700


@pytest.mark.parametrize("count", [1, 5])
def test_a_section_is_not_a_product(count):
    page = read(DESCRIPTION + "".join(map(card, range(count))))
    assert not page.is_product
    assert "price" in page.unmatched


def test_a_redesign_is_named():
    page = read_product(f"<h2>Сенча</h2><b>350</b>{sku(1)}{card(1)}", URL, Gutenberg.selectors)
    assert page.is_product
    assert {"name", "price"} <= page.unmatched
    assert (page.products[0].name, page.products[0].price) == (None, None)


def test_the_sku_is_the_article_number_and_not_the_element_id():
    assert product('<meta itemprop="sku" content="5512">' + sku(" 00417 ")).sku == "00417"
    assert product(sku("&nbsp;")).sku is None


@pytest.mark.parametrize(
    ("label", "size"),
    [("/0,5 кг", (0.5, "кг", True)), ("100", (100, "шт", False)), ("Пробник", (1, "шт", False))],
)
def test_size(label, size):
    found = product(f'<span class="price_measure">{label}</span>', Wintergreen)
    assert (found.amount, found.units, found.size_known) == size


@pytest.mark.parametrize("store", [Tea101, Wintergreen])
def test_a_size_in_two_elements(store):
    html = '<span class="product-card__calculus-unit">гр</span>'
    found = product(html + '<span class="js-product-calc-value">50</span>', store)
    assert (found.amount, found.units) == (50, "г")


def test_lazy_images():
    sources = [
        'src="data:image/gif;base64,AA" data-src="/a.jpg"',
        'src="/spinner.gif"',
        "src=/b.jpg",
    ]
    html = "".join(f'<img class="product-detail-gallery__picture" {src}>' for src in sources * 2)
    assert product(html).images == ["http://shop.test/a.jpg", "http://shop.test/b.jpg"]


def test_text_is_what_a_reader_sees():
    html = '<div itemprop="description"><p>Све\0жий <b>чай</b>.</p>Из&nbsp;\nУдзи<script>x</script>'
    assert product(html).description == "Свежий чай. Из Удзи"


DECLARED = """<script type="application/ld+json">
    {"@type": "Product", "offers": {"availability": "https://schema.org/InStock"}}</script>"""


@pytest.mark.parametrize(
    ("html", "availability"),
    [
        ('<link itemprop="availability" href="https://schema.org/OutOfStock">', "OutOfStock"),
        (DECLARED, "InStock"),
        (DECLARED * 2, None),
        (f'{DECLARED}<p class="stock">Sold out</p>', "OutOfStock"),
        ('<div class="item-stock">Нет в наличии</div>', "OutOfStock"),
        ('<div class="item-stock" style="display: none">Нет в наличии</div>', None),
        ('<div class="similar"><div class="item-stock">Нет в наличии</div></div>', None),
    ],
)
def test_availability(html, availability):
    assert product(html).availability == availability


VARIANTS = [
    {"id": 7, "sku": "A", "price": "350.0", "available": True, "title": "100 г"},
    {"id": 8, "sku": "A", "price": "1250.500", "available": False, "title": "В банке"},
    {"id": 9, "sku": None, "price": "0.0", "available": True, "title": None},
    {"id": 10, "sku": "B", "price": "900", "old_price": "990", "title": "0,25 кг"},
]


def test_variants():
    found = [(p.url, p.sku, p.price, p.amount, p.availability) for p in insales(VARIANTS)]
    assert found == [
        (f"{URL}#A", "A", 350, 100, "InStock"),
        (f"{URL}#A-8", "A", 1250.5, 1, "OutOfStock"),
        (f"{URL}#variant-9", None, None, 1, "InStock"),
        (f"{URL}#B", "B", 900, 0.25, None),
    ]


def test_a_variant_s_address_does_not_depend_on_their_order():
    forwards, backwards = ({p.url: p for p in insales(v)} for v in (VARIANTS, VARIANTS[::-1]))
    assert forwards == backwards


@pytest.mark.parametrize(
    ("html", "query"),
    [
        ('<span class="sku-value">B</span>', ""),
        ('<input name="variant_id" value="10">', ""),
        ('<span class="product__price-cur">900 ₽</span>', ""),
        ("", "?variant_id=10"),
    ],
)
def test_the_shown_variant_comes_first(html, query):
    assert insales(VARIANTS, html, URL + query)[0].sku == "B"


@pytest.mark.parametrize("data", ["", "{broken", "[]", '{"variants": [1]}'])
def test_without_usable_json_the_page_is_read(data):
    html = (
        f'<form class="product" data-product-json="{escape(data)}">'
        '<span class="product__price-cur">420 ₽</span><button class="option-value">50 г</button>'
        '<button class="option-value is-active">100 г</button></form>'
    )
    found = product(html, Rusteaco)
    assert (found.url, found.price, found.amount) == (URL, 420, 100)


def test_identifiers_and_the_former_price():
    stated = '<meta itemprop="gtin13" content="4006381333931"><b itemprop="brand">Ронин</b>'
    found = product(f'<div>{price("300 ₽")}<s>400 ₽</s></div>{stated}<i itemprop="mpn">R-1</i>')
    assert (found.price, found.regular_price) == (300, 400)
    assert (found.gtin, found.brand, found.mpn) == ("4006381333931", "Ронин", "R-1")

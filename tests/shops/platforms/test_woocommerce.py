import json
from html import escape

import pytest

from crawlsuite.shops.any_page import read_any_product
from crawlsuite.shops.platforms import find_feed

HOME = "https://shop.example/"
URL = f"{HOME}tea/"
SIGN = '<body class="woocommerce-no-js">'
LABELS = {"0-5-l": "0.5 L", "025-kg": "0,25 kg", "%d1%87%d0%b0%d0%b9": "Чай"}
SLUGS = list(LABELS)


def entry(price="1250", regular="1250", decimals=2, **fields):
    prices = {"price": price, "regular_price": regular, "currency_minor_unit": decimals}
    prices["currency_code"] = "EUR"
    return {"id": 7, "name": "Tea &amp; jam", "permalink": URL, "prices": prices, **fields}


def read(feed, url, *entries):
    return feed.read(url, json.dumps(entries).encode(), {"x-wp-total": str(len(entries))})


def fed(**fields):
    feed = find_feed(SIGN, HOME)
    return read(feed, feed.first_url, entry(**fields))


def variation(n, slug, **fields):
    options = {"attribute_pa_size": slug, "attribute_colour": ""}
    return {"variation_id": n, "attributes": options, "display_price": 12.5, "sku": "T", **fields}


def shown(variations, selected=None, before=""):
    options = "".join(
        f'<option value="{slug}"{" selected" * (slug == selected)}>{label}</option>'
        for slug, label in LABELS.items()
    )
    html = f"""<body class="single-product postid-7">{before}<h1>Tea &amp; jam</h1>
    <p class="price">€12.50</p>
    <form data-product_id="7" data-product_variations="{escape(json.dumps(variations))}">
    <select name="attribute_pa_size">{options}</select><button>Add to cart</button></form>
    <div class="product_meta">SKU: <span class="sku">T</span></div>"""
    return read_any_product(html, URL).products


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (f"{HOME}store/wp-json/", "store/wp-json/wc/store/v1/products?"),
        ("https://other.example/wp-json/", "wp-json/wc/store/v1/products?"),
        (f"{HOME}index.php?rest_route=/", "index.php?rest_route=/wc/store/v1/products&"),
        (f"{HOME}?product=tea", "?rest_route=/wc/store/v1/products&"),
    ],
)
def test_the_feed_is_looked_for_where_the_shop_is(link, expected):
    feed = find_feed(f'<link href="{link}">{SIGN}', HOME)
    assert feed.first_url == f"{HOME}{expected}per_page=100&page=1"


@pytest.mark.parametrize(
    ("price", "decimals", "expected"), [("1250", 2, 12.5), ("1250", 0, 1250), ("0", 2, None)]
)
def test_minor_units(price, decimals, expected):
    [tea] = fed(price=price, decimals=decimals, is_in_stock=False).pages[0].products
    assert (tea.name, tea.price, tea.availability) == ("Tea & jam", expected, "OutOfStock")


@pytest.mark.parametrize("kind", ["simple", "external"])
def test_what_the_feed_tells(kind):
    stock = {"is_in_stock": True, "is_on_backorder": True}
    page = fed(type=kind, regular="1500", brands=[{"name": "Salt &amp; Smoke"}], **stock)
    [tea] = page.pages[0].products
    assert (tea.url, tea.platform_id, tea.brand, page.total) == (URL, "7", "Salt & Smoke", 1)
    assert (tea.regular_price, tea.availability) == (15, "PreOrder")


@pytest.mark.parametrize("fields", [{"type": "variable"}, {"type": "grouped"}, {"decimals": None}])
def test_what_the_feed_cannot_price_is_fetched(fields):
    page = fed(**fields)
    assert (page.pages, page.to_fetch) == ([], [URL])


def test_a_feed_of_another_site_is_not_believed():
    assert fed(permalink="https://other.example/tea/") is None


def test_options_are_labels_and_not_slugs():
    products = shown([variation(n, slug) for n, slug in enumerate(SLUGS)])
    assert [one.variant for one in products] == list(LABELS.values())
    assert [one.amount for one in products[:2]] == [0.5, 0.25]
    assert {one.name for one in products} == {"Tea & jam"}


def test_the_parents_sku_is_no_variations():
    products = shown([variation(8, SLUGS[0]), variation(9, SLUGS[1], sku="T-9")])
    assert [(one.url, one.sku) for one in products] == [
        (f"{URL}#variant-8", None),
        (f"{URL}#T-9", "T-9"),
    ]


def test_the_selected_variation_is_first_and_each_has_its_stock():
    late = {"is_in_stock": True, "availability_html": '<p class="available-on-backorder">'}
    variations = [variation(8, SLUGS[0], is_in_stock=False), variation(9, SLUGS[1], **late)]
    products = shown(variations, selected=SLUGS[1])
    assert [one.availability for one in products] == ["PreOrder", "OutOfStock"]


def test_a_related_products_form_is_passed_over():
    theirs = escape(json.dumps([variation(n, SLUGS[n]) for n in (0, 1)]))
    before = f'<form data-product_id="3" data-product_variations="{theirs}"></form>'
    [tea] = shown(False, before=before)
    assert (tea.url, tea.price, tea.platform_id) == (URL, 12.5, "7")


def test_an_id_that_markup_gives_for_a_sku_is_none():
    markup = {"@type": "Product", "name": "Tea", "sku": 1207, "offers": {"price": 5}}
    html = f"""<body class="single-product postid-1207"><h1>Tea</h1>
    <script type="application/ld+json">{json.dumps(markup)}</script>"""
    [tea] = read_any_product(html, URL).products
    assert (tea.sku, tea.platform_id) == (None, "1207")


@pytest.mark.parametrize("listed", [31, 30])
def test_above_30_variations_come_from_the_feed_as_a_form_would_give_them(listed):
    slugs = {n: SLUGS[n % 3] for n in range(100, 131)}
    skus = {n: f"T-{n}" if n % 2 else "T" for n in slugs}
    parent = entry(
        sku="T",
        attributes=[{"name": "Size", "terms": [{"slug": s, "name": LABELS[s]} for s in SLUGS]}],
        variations=[{"id": n, "attributes": [{"name": "Size", "value": slugs[n]}]} for n in slugs],
    )
    variations = [entry(id=n, sku=skus[n], is_in_stock=True) for n in slugs][:listed]
    feed = find_feed(SIGN, HOME)
    urls, pages = [feed.first_url], []
    for url, entries in zip(
        urls, [[parent], [], variations[:20], variations[20:], []], strict=False
    ):
        pages.append(read(feed, url, *entries))
        urls += pages[-1].more
    assert urls[3] == f"{HOME}wp-json/wc/store/v1/products?per_page=100&page=2&type=variation"
    *earlier, last = pages
    assert not any(page.pages or page.to_fetch or page.fault for page in earlier)
    assert not last.more
    if listed < len(slugs):
        assert (last.pages, last.fault) == ([], f"the feed lacks variations of {URL}")
    else:
        form = [variation(n, slugs[n], sku=skus[n], is_in_stock=True) for n in slugs]
        assert last.pages[0].products == shown(form)


def test_a_size_is_read_from_the_label_and_not_the_slug():
    products = shown([variation(n, slug) for n, slug in enumerate(SLUGS[:2], 1)])
    assert [(one.amount, one.units) for one in products] == [(0.5, "l"), (0.25, "kg")]

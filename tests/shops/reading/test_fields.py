"""One product page, read with no selectors and no platform's help."""

import json

import pytest

from crawlsuite.extract.markup import Document
from crawlsuite.shops.reading.product import read_shown

BUY = "<button>Add to cart</button>"
EAN, OTHER_EAN = "4006381333931", "5901234123457"


def read(body, head="", lang="en", url="https://shop.example/kettle", title="Steel Kettle"):
    html = f'<html lang="{lang}"><head>{head}</head><main><h1>{title}</h1>{body}</main>'
    return read_shown(Document(html, url), url)


def json_ld(*things, **fields):
    data = things or {"@type": "Product", "name": "Steel Kettle", **fields}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ("CHF 1’890.–", 1890, "CHF"),
        ("٢٬٣٥٠٫٧٥ د.إ", 2350.75, "AED"),
        ("\u200f1,299.00\u200f ر.س.\u200f", 1299, "SAR"),
        ("R 249.00", 249, "ZAR"),
        ("88元人民币", 88, "CNY"),
        ("₹1,04,990", 104990, "INR"),
        ("KWD 7.250", 7.25, "KWD"),
        ("12 990 Ft", 12990, "HUF"),
        ("$20.00 CAD", 20, "CAD"),
        ("From &nbsp; 1 150,00 € &nbsp; VAT included", 1150, "EUR"),
    ],
)
def test_money_in_any_locale(shown, price, currency):
    product = read(f'<p class="price">{shown}</p>').shown
    assert (product.price, product.currency) == (price, currency)


@pytest.mark.parametrize(
    ("shown", "page", "currency"),
    [
        ("$20", {}, None),
        ("20 kr", {"lang": "sv"}, None),
        ("$20", {"lang": "en-GB"}, None),
        ("$20", {"url": "https://kettles.co/steel"}, None),
        ("$20", {"url": "https://kettles.com/en_CA/steel"}, "CAD"),
        ("$20", {"lang": "en-NZ"}, "NZD"),
        ("$20", {"lang": "en-US", "url": "https://kettles.com.au/steel"}, "AUD"),
        ("20 kr", {"head": '<meta property="og:locale" content="da_DK">'}, "DKK"),
        ("¥2000", {"head": "<script>shop = {currencyCode: 'JPY'}</script>"}, "JPY"),
        ("$20", {"head": '<link title="EUR"><link title="SGD">'}, "SGD"),
        ("$20", {"head": '<link title="USD"><link title="SGD">'}, None),
        ("€20", {"head": json_ld(offers={"price": 24, "priceCurrency": "USD"})}, "EUR"),
    ],
)
def test_a_shared_sign_needs_evidence(shown, page, currency):
    assert read(f'<p class="price">{shown}</p>', **page).shown.currency == currency


@pytest.mark.parametrize(
    "body",
    [
        lines("£24.00", "Ex Tax: £20.00"),
        lines("£20.00 excl. VAT", "£24.00 incl. VAT"),
        lines("20,00 € HT", "24,00 € TTC"),
        lines("£24.00", "10 or more £21.00", "20 or more £19.00"),
        lines("Member price: £21.00", "£24.00"),
        lines("Used from £14.00", "£24.00"),
        lines("£24.00", "Copper lid (+£9.00)"),
        lines('Free delivery on orders of <b class="amount">£50.00</b>', "£24.00"),
        lines("Steel Kettle 2 litres", "£24.00", "Steel Kettle Mini, for one cup", "£19.00"),
        lines("Lowest price in 30 days: <b>£22.00</b><b>£22.00</b>", "£24.00"),
        lines("€24.00", "£20.50"),
        lines("£30.00", "£22.00", "Sale: £24.00"),
    ],
)
def test_the_price_is_what_a_visitor_pays(body):
    assert read(body + BUY).shown.price == 24


def test_a_price_before_tax_counts_only_if_there_is_no_other():
    assert read(lines("£20.00 ex VAT")).shown.price == 20
    head = json_ld(offers={"price": 20})
    assert read(lines("£24.00", "Ex Tax: £20.00"), head).shown.price == 24


def test_a_packs_price_is_not_its_price_by_weight():
    assert read(lines("£3.00", "£1.50/100 g"), title="Green Tea 200 g").shown.price == 3


def test_a_sum_in_the_title_is_no_price():
    assert read(lines("£24.00"), title="Voucher worth £30").shown.price == 24
    assert read("", title="Voucher worth £30").shown.price is None


@pytest.mark.parametrize(
    "other",
    [
        {"price": 19, "validForMemberTier": {"name": "Gold"}},
        {"price": 19, "itemCondition": "https://schema.org/UsedCondition"},
        {"price": 19, "itemCondition": "https://schema.org/RefurbishedCondition"},
        {"price": 19, "eligibleQuantity": {"minValue": 10}},
        {"price": 19, "priceCurrency": "EUR"},
        {"priceSpecification": {"@type": "DeliveryChargeSpecification", "price": 19}},
    ],
)
def test_offers_that_are_not_the_visitors(other):
    head = json_ld(offers=[other, {"price": 24, "priceCurrency": "GBP"}])
    product = read("", head, lang="en-GB").shown
    assert (product.price, product.currency) == (24, "GBP")


def test_price_and_currency_come_from_one_offer():
    offers = [{"price": 19, "priceCurrency": "USD"}, {"price": 26, "priceCurrency": "CAD"}]
    product = read(lines("$26.00"), json_ld(offers=offers)).shown
    assert (product.price, product.currency) == (26, "CAD")


@pytest.mark.parametrize(
    ("body", "regular"),
    [
        (lines("<del>£32.00</del> £24.00"), 32),
        (lines("RRP 32,00 EUR", "24,00 EUR"), 32),
        (lines("£32.00", "£24.00", "Save 25%"), 32),
        ('<b class="regular-price">£32.00</b><b class="sale-price">£24.00</b>', 32),
        (
            json_ld(
                offers={"price": 24, "priceSpecification": {"priceType": "ListPrice", "price": 32}}
            ),
            32,
        ),
        (lines("£32.00", "£24.00", "You save £8.00"), 32),
        (lines("Lowest price: £32.00", "£24.00", "Today", "only", "You save £8.00"), 32),
        (lines("£24.00", "Shipping: £8.00", "Total: £32.00"), None),
        (lines("24,00 – 32,00 €"), None),
        (lines("£24.00 – £32.00"), None),
        (lines("<del>£24.00</del>") + '<p class="price">£24.00</p>', None),
        (lines("£24.00") + '<div class="related"><del>£32.00</del></div>', None),
    ],
)
def test_regular_price(body, regular):
    product = read(body).shown
    assert (product.price, product.regular_price) == (24, regular)


@pytest.mark.parametrize(
    ("body", "field", "value"),
    [
        (json_ld(gtin13=EAN), "gtin", EAN),
        (json_ld(gtin13=EAN[:-1] + "0"), "gtin", None),
        (f'<meta itemprop="gtin13" content="{EAN}">', "gtin", EAN),
        (f"<table><tr><th>EAN</th><td>{EAN}</td></tr></table>", "gtin", EAN),
        (f'<div class="related">EAN: {EAN}</div>', "gtin", None),
        (json_ld(mpn="SK-20"), "mpn", "SK-20"),
        (lines("Herstellernummer: SK-20"), "mpn", "SK-20"),
        (json_ld(brand={"@type": "Brand", "name": "Brewell"}), "brand", "Brewell"),
        ('<p itemprop="brand">By <b itemprop="name">Brewell</b></p>', "brand", "Brewell"),
        (lines('Marque : <a href="/b">Brewell</a>'), "brand", "Brewell"),
        ('<p class="product-vendor">Brewell</p>', "brand", "Brewell"),
        ('<script>view({"brand": "Steel"}); also({"brand": "Oak"})</script>', "brand", "Steel"),
        (lines('<a href="/stores/1">Visit the Brewell Store</a>'), "brand", "Brewell"),
        (json_ld(brand="Shop") + lines("Brand: Brewell"), "brand", "Brewell"),
        (json_ld(brand="Shop"), "brand", "Shop"),
        ('<footer><a href="/brands/oak">Oak</a><a href="/brands/s">Steel</a>', "brand", "Steel"),
        (lines("The Shop Steel Kettle boils fast."), "brand", "Shop"),
        ('<p class="text-brand">New in</p>', "brand", None),
        (lines("Brands: Brewell"), "brand", "Brewell"),
        (lines("Brands", "Oak", "Brewell"), "brand", None),
        (lines("Besuche den Brewell-Store"), "brand", "Brewell"),
        ('<p class="brand">Brewell 6000583</p>', "brand", "Brewell"),
        ('<p class="brand"><i>Free repairs</i><i>Ask our staff for the terms</i>', "brand", None),
        (lines('<a href="/brands/brewell">Back</a>'), "brand", None),
        (lines('<a href="/brands/bjork">Björk</a>'), "brand", "Björk"),
        (lines('<a href="/?page=list&manufacturer_id=7">Brewell</a>'), "brand", "Brewell"),
        ('<a itemprop="brand"><img alt="Brewell"></a>', "brand", "Brewell"),
        ('<p class="brand-logo"><img alt="Steel"></p>', "brand", "Steel"),
        ('<meta name="brand" content="Brewell">', "brand", "Brewell"),
        ('<script>a = {"brand": {"id": 3, "name": "Steel"}}</script>', "brand", "Steel"),
        (r'<script>a = "{\"manufacturer\":\"Steel\"}"</script>', "brand", "Steel"),
        (json_ld(brand="Does not apply"), "brand", None),
        (lines("Бренд: не указан"), "brand", None),
        (lines("Производитель: Китай"), "brand", None),
        (lines("Manufacturer: Brewell (Germany)"), "brand", "Brewell"),
        (lines("Manufacturer: Brewell, Inc."), "brand", "Brewell, Inc."),
        (lines("Brand: Jordan"), "brand", "Jordan"),
        (json_ld(brand="Shop") + '<footer><a href="/brands/s">Steel</a>', "brand", "Steel"),
        ('<script>pay({brand: "Visa"})</script><p>It is advisable.</p>', "brand", None),
        (lines("Brand:", "Colour:", "Red"), "brand", None),
        ('<form><input type="hidden" name="product_id" value="77"></form>', "platform_id", "77"),
        ('<form action="/basket/add/77/"></form>', "platform_id", "77"),
        (
            '<form action="/basket/add/77/"></form><form action="/basket/add/78/">',
            "platform_id",
            None,
        ),
        (lines("Product Code: Kettle 15"), "sku", "Kettle 15"),
        (lines("Model: KETTLE"), "sku", "KETTLE"),
        (lines("Model: SteelKettle"), "sku", "SteelKettle"),
        (lines("Model: Classic"), "sku", None),
        (lines(f"UPC: {EAN[:-1]}0"), "sku", f"{EAN[:-1]}0"),
        (lines(f"UPC: {EAN}"), "sku", None),
        (lines("SKU: N/A"), "sku", None),
        (json_ld(sku=77) + '<button name="add-to-cart" value="77">Buy</button>', "sku", None),
        (json_ld(sku="https://shop.example/kettle"), "sku", None),
    ],
)
def test_identifiers(body, field, value):
    assert getattr(read(lines("£24.00") + body).shown, field) == value


@pytest.mark.parametrize(
    ("title", "body", "brand"),
    [
        ("Brewell Steel Kettle - Shop", lines("Brewell"), "Brewell"),
        (
            "Brewell Steel Kettle",
            '<script>a = [{brand: "Oak"}, {brand: "Brewell"}]</script>',
            "Brewell",
        ),
        ("Buy Steel Kettle - Shop", lines("Boils fast"), None),
    ],
)
def test_a_brand_before_the_name_in_the_pages_title(title, body, brand):
    assert read(body, f"<title>{title}</title>").shown.brand == brand


@pytest.mark.parametrize(
    "body", ['<footer><a href="/brands/b">Brewell</a>', '<script>a = {brand: "Brewell"}</script>']
)
@pytest.mark.parametrize(
    ("name", "brand"), [("Lid for Brewell kettles", None), ("Brewell lid for kettles", "Brewell")]
)
def test_what_a_product_goes_with_is_not_its_brand(body, name, brand):
    assert read(body, title=name).shown.brand == brand


def test_the_end_of_a_products_name_is_not_the_shops():
    name = "Steel Kettle - Large"
    assert read("", f"<title>{name}</title>", title=name).shown.brand is None


def test_a_brand_that_looks_like_a_card_is_its_items():
    link = '<a itemprop="brand" href="/b"><img alt="Brewell"></a>'
    html = f"<div itemscope><h1>Steel Kettle</h1>{link}</div>"
    url = "https://shop.example/kettle"
    assert read_shown(Document(html, url), url).shown.brand == "Brewell"


def test_variants_that_name_their_group():
    group = {"@type": "ProductGroup", "@id": "#kettle", "name": "Steel Kettle", "brand": "Brewell"}
    models = [
        {"@type": "Product", "isVariantOf": {"@id": "#kettle"}, "size": size, "color": "Red"}
        | {"gtin": gtin, "offers": {"price": price}}
        for size, gtin, price in (("1 l", EAN, 24), ("2 l", OTHER_EAN, 29))
    ]
    claim = read("", json_ld(group, *models)).claims[0]
    assert claim.brand == "Brewell"
    assert [(one.name, one.gtin, one.price) for one in claim.variants] == [
        ("1 l / Red", EAN, 24),
        ("2 l / Red", OTHER_EAN, 29),
    ]


@pytest.mark.parametrize(
    ("body", "state"),
    [
        ("", None),
        (BUY, "InStock"),
        ('<input type="submit" value="Add to basket">', "InStock"),
        ("<button disabled>Add to cart</button>", "OutOfStock"),
        ('<form><input type="radio"><button disabled>Add to cart</button></form>', None),
        (lines("<b>0</b> in stock") + BUY, "OutOfStock"),
        (lines("Volverá a estar en stock"), "OutOfStock"),
        (lines("Store pickup not available") + BUY, "InStock"),
        (lines("Engraving:", "Not available") + BUY, "InStock"),
        (lines("Availability:", "Not available") + BUY, "OutOfStock"),
        (lines("Notify me when the price drops") + BUY, "InStock"),
        (lines("Pre-order: ships in June") + BUY, "PreOrder"),
        ('<a class="add-to-cart" href="#">+</a>', "InStock"),
        ("<button>Pre-order</button>", "PreOrder"),
        (json_ld(offers={"availability": "https://schema.org/BackOrder"}) + BUY, "PreOrder"),
        ('<b class="badge">Sold out</b>' + BUY, "InStock"),
        (lines("S", "Coming soon", "M", "Coming soon", "L", "Coming soon", "XL") + BUY, "InStock"),
    ],
)
def test_availability(body, state):
    assert read(lines("£24.00") + body).shown.availability == state


def test_price_tags_keep_their_place_across_a_template():
    def page(number, price):
        box = f'<div class="box item-{number}"><b class="price" id="p{number}">£{price}</b></div>'
        return read(f"<del>£90</del>{box}<p>Gift box</p><p>A smaller one is</p><p>£5</p>")

    one, other = page(1, 24), page(2, 31)
    assert [tag.value for tag in one.price_tags] == [24, 5]
    assert one.price_tags[0].place == other.price_tags[0].place != one.price_tags[1].place


def test_a_price_is_sure_when_markup_backs_it_or_it_has_no_rival():
    rivals = '<p class="price">£24.00</p><p>With the matching toaster it is</p><p>£60.00</p>'
    assert not read(rivals).is_price_sure
    assert read(rivals, json_ld(offers={"price": 24})).is_price_sure
    assert read(lines("£24.00")).is_price_sure

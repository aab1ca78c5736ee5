import json
from html import escape

from crawlsuite.shops.any_page import read_any_product

URL = "https://shop.example/product/sencha"
ONLY = {"id": 5, "sku": "S", "title": "100 г", "price": "350.0", "old_price": "400.0"}


def shown(title, *variants):
    data = escape(json.dumps({"title": title, "variants": variants}))
    html = f'<h1>Чай Сенча</h1><p class="price">350 ₽</p><form data-product-json="{data}"></form>'
    return read_any_product(html, URL).products


def test_an_only_variant_has_its_fragment_and_values():
    [tea] = shown("Чай Сенча", ONLY | {"barcode": "4006381333931", "available": False})
    assert (tea.url, tea.variant, tea.platform_id) == (f"{URL}#S", "100 г", "5")
    assert (tea.gtin, tea.regular_price, tea.availability) == ("4006381333931", 400, "OutOfStock")


def test_another_products_form_is_passed_over():
    [tea] = shown("Чайник стеклянный", ONLY, ONLY | {"id": 6})
    assert (tea.url, tea.platform_id) == (URL, None)

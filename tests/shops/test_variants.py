"""Variants that only markup tells of."""

import json

from crawlsuite.shops.any_page import read_any_product

URL = "https://shop.example/boot"


def shown(**markup):
    thing = {"@type": "Product", "name": "Boot", "sku": "B-1", **markup}
    html = f'<script type="application/ld+json">{json.dumps(thing)}</script><h1>Boot</h1> £60.00'
    return read_any_product(html, URL).products


def test_each_has_its_own_sku_and_options():
    sizes = [
        {"name": f"Boot - UK {size}", "sku": f"B-1-{size}", "offers": {"price": price}}
        for size, price in [(8, 70), (9, 60)]
    ]
    assert {(one.url, one.name, one.variant, one.sku) for one in shown(hasVariant=sizes)} == {
        (f"{URL}#B-1-{size}", "Boot", f"UK {size}", f"B-1-{size}") for size in (8, 9)
    }


def test_of_offers_with_no_options_the_first_stands_for_the_product():
    products = shown(offers=[{"sku": sku, "price": 60} for sku in ("X8", "X9")])
    assert [(one.url, one.sku) for one in products] == [(f"{URL}#X8", "B-1"), (f"{URL}#X9", "X9")]

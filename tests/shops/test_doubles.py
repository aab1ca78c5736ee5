"""A product that is stored twice becomes one row."""

from dataclasses import replace

import pytest

from crawlsuite.items import Product
from crawlsuite.shops.judge.judge import judge
from crawlsuite.shops.judge.parts import parts_of
from crawlsuite.shops.rows import Row, Stored
from crawlsuite.shops.survey import Found, Survey

SITE = "https://shop.example"
KETTLE = Product(f"{SITE}/new", "Steel kettle", sku="K-1", price=20.0, currency="EUR")


@pytest.mark.parametrize(("currency", "merged"), [("EUR", 1), ("USD", 0)])
def test_a_double_stays_while_its_products_change_is_held(currency, merged):
    shown = replace(KETTLE, name="Steel kettle, large", gtin="4006381333931", currency=currency)
    first = replace(shown, url=f"{SITE}/old", currency="EUR")
    second = replace(first, url=KETTLE.url, name="Steel kettle large")
    stored = Stored([Row("/old", first, id=1), Row("/new", second, id=2)])
    survey = Survey(is_whole_shop=False)
    survey.is_finished, survey.redirects["/old"] = True, "/new"
    survey.add(Found(shown.url, [shown]))

    ruling = judge(stored, survey)
    parts = parts_of(stored, ruling)
    assert len(ruling.writes) == sum(len(part.doubles) for part in parts) == merged

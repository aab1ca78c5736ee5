"""Variants' stored names and units, also over rows that an earlier release wrote."""

import json

import pytest

from crawlsuite.reports.price_exports import changes
from tests.shops.offline import Crawl


def shop(name, *options, price=5):
    def offer(n):
        return {"price": price + n, "priceCurrency": "GBP"}

    variants = [
        {"name": f"{name} - {option}", "sku": f"S-{n}", "offers": offer(n)}
        for n, option in enumerate(options)
    ]
    thing = {"@type": "Product", "name": name, "hasVariant": variants, "offers": offer(0)}
    pages = {
        "/": '<div><a href="/product/one">One</a></div>',
        "/product/one": f'<script type="application/ld+json">{json.dumps(thing)}</script>'
        f"<h1>{name}</h1><p>£{price}.00</p><button>Add to cart</button>",
    }
    return lambda path, cookies: pages.get(path, 404)


def rows(database):
    return database.execute_sql("SELECT name, amount, units FROM products ORDER BY sku").fetchall()


@pytest.mark.parametrize(
    ("site", "stored"),
    [
        (shop("Tea", "50 g / Tin", "1 kg"), [("Tea — Tin", 50, "g"), ("Tea", 1, "kg")]),
        (shop("Чай", "50 g", "Пробник"), [("Чай", 50, "г"), ("Чай — Пробник", 1, "шт")]),
        (shop("Boot", "9", "Red / L"), [("Boot — 9", 1, "pcs"), ("Boot — Red / L", 1, "pcs")]),
    ],
)
def test_a_stored_name_shows_the_options_and_is_no_change_next_time(database, site, stored):
    assert {item.name for item in Crawl(site).items} == {stored[0][0].split(" — ")[0]}
    assert rows(database) == stored
    assert "2 unchanged" in Crawl(site).said
    assert rows(database) == stored


def test_the_upgrade_is_no_change_and_older_history_still_compares(database):
    options = "50 g / Tin", "100 g / Bag"
    Crawl(shop("Tea", *options))
    for table in ("products", "crawlsuite_prices"):
        database.execute_sql(f"UPDATE {table} SET name = 'Tea', units = 'г'")
    database.execute_sql("UPDATE crawlsuite_products SET checked_at = NULL, variant = NULL")

    assert "2 unchanged" in Crawl(shop("Tea", *options)).said
    assert rows(database) == [("Tea — Tin", 50, "g"), ("Tea — Bag", 100, "g")]
    assert database.execute_sql("SELECT count(*) FROM crawlsuite_prices").fetchone() == (2,)

    Crawl(shop("Tea", *options, price=6))
    repriced = [row[-7:] for row in changes().rows if row[-7] == 5]
    assert repriced == [(5, "GBP", "50 g", 6, "GBP", "50 g", 20)]


def test_another_script_is_no_change(database):
    site = shop("Tea", "50 g", "100 g")
    Crawl(site)
    database.execute_sql("UPDATE products SET units = 'г'")
    assert "2 unchanged" in Crawl(site).said

"""Crawls into a database that the hub has made, and that its old worker has filled."""

import json

import pytest

from crawlsuite.demo.hub import make_hub_database
from crawlsuite.items import Product
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.reports.queries.history import price_changes
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, Match, ProductRow
from tests.shops.model import ModelShop
from tests.shops.offline import SITE, Crawl, store_pages, stored_prices


@pytest.fixture
def shop(work):
    shop = ModelShop()
    make_hub_database(work.database)
    work.sql("INSERT INTO crawlers (hub_id, name, url, selector) VALUES (1, 's', ?, 's')", SITE)
    for ware in shop.wares:
        work.sql(
            "INSERT INTO products (crawler_id, name, sku, price, url, amount, units, updated_at) "
            "VALUES (1, ?, ?, ?, ?, 1, 'шт', '2020-01-01 00:00:00')",
            *(ware.name, ware.sku, ware.price, SITE + ware.path),
        )
    open_database(str(work.database))
    blank = dict.fromkeys(("name", "sku", "category", "units", "description"), "-")
    Benchmark.create(hub_id=1, price=1, amount=1, **blank)
    yield shop
    db.close()


def update_prices(shop):
    """As the hub's button does."""
    matched = ProductRow.select(ProductRow.url).where(
        ProductRow.id.in_(Match.select(Match.product_id))
    )
    return Crawl(shop, url=None, store="s", urls=json.dumps(list(matched.scalars())))


def test_the_hubs_tables_get_the_indexes_that_removal_needs(shop, work):
    for table, column in ("product_images", "product_id"), ("product_benchmark", "benchmark_id"):
        [(*_, plan)] = work.sql(f"EXPLAIN QUERY PLAN SELECT * FROM {table} WHERE {column} = 1")
        assert "USING INDEX" in plan


def test_a_product_delisted_before_the_switch_is_removed(shop, work):
    Match.create(benchmark_id=1, product_id=1, distance=0.9)
    shop.wares.pop(0)
    shop.wares[0].price += 1
    crawl = Crawl(shop)
    assert crawl.is_complete, crawl.said
    assert "Took over 18 rows" in crawl.said
    assert stored_prices() == shop.prices()
    assert work.column("SELECT id FROM products ORDER BY id") == list(range(2, 19))
    assert not Match.select().exists()
    changes = {c.event: (c.old.price, c.new and c.new.price) for c in price_changes("2021-01-01")}
    assert changes == {"gone": (11.5, None), "repriced": (12.5, 13.5)}
    assert work.column("SELECT DISTINCT currency FROM crawlsuite_prices WHERE price > 12") == [
        "EUR"
    ]
    assert "Took over" not in Crawl(shop).said


@pytest.mark.parametrize(("distance", "rows"), [(0.9, 17), (1.0, 18)])
def test_updating_prices_never_fails_for_a_delisted_product(shop, distance, rows):
    for product_id in (1, 2):
        Match.create(benchmark_id=1, product_id=product_id, distance=distance)
    shop.wares.pop(0)
    for _ in range(3):
        crawl = update_prices(shop)
        assert crawl.is_complete, crawl.said
    assert ProductRow.select().count() == rows


def test_rows_from_a_file_or_off_the_site_are_not_taken_over(shop, work):
    save_products("s", 1, [{"name": "Loaded", "sku": "L", "price": 5.0, "url": f"{SITE}/loaded"}])
    for url in ("https://elsewhere.example/product/x", "http://[", None):
        ProductRow.create(crawler_id=1, name="Uploaded", sku="U", price=5, url=url)
    work.sql("DELETE FROM crawlsuite_product_details")  # As release 0.1 loaded it.
    assert all(Crawl(shop).is_complete for _ in range(2))
    assert ProductRow.select().count() == 22
    Match.create(benchmark_id=1, product_id=19, distance=0.9)
    crawl = update_prices(shop)
    assert crawl.is_complete
    assert "1 loaded or hand-matched products have no page" in crawl.said


def test_a_bad_first_crawl_leaves_the_old_workers_rows(shop, work):
    before = stored_prices()
    del shop.wares[5:]
    assert "the catalogue shrank" in Crawl(shop).said
    assert stored_prices() == before


@pytest.mark.parametrize(
    "odd",
    [
        *("https://cdn .example/a.jpg", "https://cdn.example:x/a.jpg", "https://1.2.3.456/a.jpg"),
        *("https://{cdn%}/a.jpg", "https://a<b/a.jpg", "data:image/gif;base64,AA", "/a.jpg"),
    ],
)
def test_an_image_address_that_the_hub_cannot_parse_is_not_stored(shop, work, odd):
    good = "https://картинки.example/чай 1.jpg"
    product = Product(f"{SITE}/new", "New", price=5, images=[odd, good])
    store_pages(1, product)
    assert work.column("SELECT url FROM product_images") == [good]
    work.sql("UPDATE product_images SET url = ?", odd)
    store_pages(1, Product(product.url, "New", price=5))
    assert work.column("SELECT url FROM product_images") == []

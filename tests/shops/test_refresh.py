"""A bad crawl never damages good data."""

import pytest

from crawlsuite.demo.shops import Shop
from tests.conftest import BENCHMARKS


def match_by_hand(work, product_id):
    work.sql(
        "INSERT INTO benchmarks (hub_id, name, sku, category, units, price, amount, description)"
        " VALUES (2, 'mine', '1', '-', 'г', 1, 1, '-')"
    )
    work.sql("INSERT INTO product_benchmark VALUES (?, 1, 1.0)", product_id)


def test_a_refresh_keeps_ids_matches_and_embeddings(work, new_store):
    store = new_store()
    work.run("load", "benchmarks", BENCHMARKS)
    store.crawl()
    before, matches = store.rows(), work.sql("SELECT * FROM product_benchmark ORDER BY 1, 2")
    assert matches
    store.crawl()
    assert store.rows() == before
    assert work.sql("SELECT * FROM product_benchmark ORDER BY 1, 2") == matches
    assert work.last_run()["items"]["unchanged"] == len(before)


def test_a_model_that_cannot_load_costs_no_data(work, new_store):
    work.run("load", "benchmarks", BENCHMARKS)
    store = new_store()
    assert "no-such-model" in store.crawl("-s", "APP_EMBEDDING_MODEL=no-such-model")
    assert len(store.rows()) == len(store.shop.expected(store.address))


def test_what_the_store_dropped_is_removed_and_its_history_kept(work, store):
    deleted, unlisted, cherished, repriced = store.shop.products[:4]
    old_price = repriced.price
    match_by_hand(work, store.id_of(cherished))
    work.sql("INSERT INTO products (crawler_id, name, sku, price) VALUES (1, 'upload', 'u', 5)")
    store.shop.products.remove(deleted)
    store.shop.products.remove(cherished)
    unlisted.listed = False
    repriced.price += 10
    assert "1 changed" in store.crawl()
    assert [bool(store.id_of(r)) for r in (deleted, unlisted, cherished)] == [False, True, True]
    assert work.column("SELECT count(*) FROM crawlsuite_products WHERE status = 'unlisted'") == [1]
    assert work.column("SELECT count(*) FROM products WHERE name = 'upload'") == [1]
    assert work.column("SELECT count(*) FROM crawlsuite_products WHERE status = 'gone'") == [1]
    history = "SELECT event, price FROM crawlsuite_prices WHERE url LIKE ? ORDER BY id"
    assert work.sql(history, f"%{deleted.path}") == [
        ("new", deleted.price),
        ("gone", deleted.price),
    ]
    assert work.sql(history, f"%{repriced.path}") == [
        ("new", old_price),
        ("repriced", old_price + 10),
    ]


def test_urls_removes_a_gone_page_unless_the_whole_site_is_gone(work, store):
    record = store.shop.products.pop(0)
    store.shop.faults["/"] = 404
    store.crawl(urls=store.address + record.path, status=1)
    assert store.id_of(record)
    store.shop.faults.clear()
    assert "marked missing" in store.crawl(urls=store.address + record.path)
    assert store.id_of(record)
    store.crawl(urls=store.address + record.path)
    assert not store.id_of(record)


def test_a_lost_price_keeps_the_row(work, store):
    record = store.shop.products[0]
    price, record.price = record.price, None
    store.crawl()
    assert work.column("SELECT price FROM products WHERE id = ?", store.id_of(record)) == [price]
    assert work.column("SELECT count(*) FROM crawlsuite_products WHERE status = 'unpriced'") == [1]


@pytest.mark.parametrize("status", [500, 404])
def test_a_failed_listing_is_named_and_delays_a_removal_by_one_crawl(store, status):
    before = store.rows()
    store.shop.products.pop()
    listing = next(path for path in store.shop.hits if path.endswith("green/?page=2"))
    store.shop.faults[listing] = status
    assert listing in store.crawl(status=1)
    assert store.rows() == before
    assert "1 gone" in store.crawl(status=1)


def test_a_shrink_waits_for_a_person(store):
    before = store.rows()
    del store.shop.products[10:]
    assert "accept_shrink=1" in store.crawl(status=1)
    assert store.rows() == before
    store.crawl(accept_shrink=1)
    assert len(store.rows()) == 10


@pytest.mark.parametrize(
    ("name", "css_class"),
    [
        ("categories", "menu-type-1"),
        ("products", "item-title"),
        ("pager", "module-pagination"),
        ("name", "pagetitle"),
        ("price", "price"),
        ("sku", "article__value"),
        ("size", "price_measure"),
    ],
)
def test_a_redesign_names_its_selector(work, store, name, css_class):
    before = store.rows()
    store.shop.rewrite = lambda html: html.replace(css_class, "redesigned")
    assert f"the {name} selector" in store.crawl(status=1)
    assert store.rows() == before
    assert "redesigned" in (work.folder / f"app.db-files/pages/gutenberg-{name}.html").read_text()


def test_a_store_that_moves_host_keeps_its_rows(work, store):
    ids = [row[0] for row in store.rows()]
    store.address = work.serve(Shop(store.name))
    store.crawl()
    assert [row[0] for row in store.rows() if row[1].startswith(store.address)] == ids


def test_products_that_fall_out_of_the_listings_but_still_sell_are_kept(store):
    before = store.rows()
    for record in store.shop.products[:6]:
        record.listed = False
    assert "still on sale are in no listing" in store.crawl(status=1)
    assert store.rows() == before
    store.crawl(accept_shrink=1)
    assert store.rows() == before
    assert "no listing" not in store.crawl()


def test_a_product_that_moves_to_another_section_keeps_its_row(store):
    record = store.shop.products[1]
    before = store.id_of(record)
    record.path = f"/catalog/moved/{record.path.split('/')[-2]}/"
    store.crawl()
    assert store.id_of(record) == before


def test_variants_outlive_a_page_that_lost_its_json(work, new_store):
    store = new_store("rusteaco")
    store.crawl()
    ids = work.sql("SELECT id, url FROM products WHERE url LIKE '%#%' ORDER BY url")
    store.shop.rewrite = lambda html: html.replace("data-product-json", "data-other")
    store.crawl(urls=ids[0][1])
    assert work.sql("SELECT id, url FROM products WHERE url LIKE '%#%' ORDER BY url") == ids
    assert work.last_run()["items"]["new"] == 0


def test_a_mistyped_url_is_named(store):
    assert "/catalog/typo/" in store.crawl(urls=f"{store.address}/catalog/typo/", status=1)


def test_after_a_redesign_only_values_that_agree_replace_the_stored_ones(work, store):
    plausible, wild = store.shop.products[:2]
    wild_price = wild.price
    plausible.price += 10
    wild.price *= 3
    store.shop.rewrite = lambda html: html.replace("price_value", "amount-now")
    output = store.crawl(status=1)
    assert "the price selector `span.price_value` matched nothing" in output
    assert "read by the general reader" in output
    prices = dict(work.sql("SELECT id, price FROM products"))
    assert [prices[store.id_of(r)] for r in (plausible, wild)] == [plausible.price, wild_price]

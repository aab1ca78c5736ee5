"""A database that the released code wrote. The head of the dump says how."""

import sqlite3
from contextlib import closing
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import pytest

from crawlsuite.demo.shops import Shop
from crawlsuite.demo.webshop import WebShop
from crawlsuite.storage.engines import Postgres

DUMP = (Path(__file__).parents[2] / "fixtures/released.sql").read_text(encoding="utf-8")
LASTING = (
    "SELECT id, url, name, sku, price, category_id FROM products",
    # The interrupted crawl's products are matched by whichever crawl comes next.
    "SELECT benchmark_id, product_id FROM product_benchmark JOIN products ON id = product_id"
    " WHERE url NOT LIKE '%gutenberg%'",
    "SELECT id, benchmark_sku, product_url, is_same FROM crawlsuite_verdicts",
    "SELECT id, event, url, price, seen_at FROM crawlsuite_prices",
)


@pytest.fixture
def released():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(DUMP)
        yield database


def restore(work, store, site):
    """The database, with one of its stores served again."""
    address = work.serve(site)
    work.script(DUMP.replace(f"http://{store}.test", address))
    return address


def test_every_row_and_value_is_still_there(work, released):
    work.script(DUMP)
    work.run("export", "products", "-o", "products.json")
    assert len(work.sql("SELECT * FROM crawlsuite_migrations")) > 8
    tables = released.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    for (table,) in tables:
        old = released.execute(f"SELECT * FROM {table}")
        columns = ", ".join(f'"{column[0]}"' for column in old.description)
        assert set(old) <= set(work.sql(f"SELECT {columns} FROM {table}")), table


def restore_on_postgresql(work, released):
    """The released migrations make the tables, and the dump fills them. Returns their queries."""
    work.sql("CREATE TABLE crawlsuite_migrations (number INTEGER PRIMARY KEY)")
    for script in sorted(files("crawlsuite.storage.migrations").iterdir(), key=str):
        if "0001" < script.name < "0009":
            work.sql(script.read_text("utf-8").format_map(Postgres.column_types))
    queries = []
    for table in work.column("SELECT relname FROM pg_stat_user_tables ORDER BY relid"):
        rows = released.execute(f"SELECT * FROM {table}")
        columns = ", ".join(f'"{column[0]}"' for column in rows.description)
        for row in rows:
            values = [str(v) if isinstance(v, int | float) else v for v in row]  # 1 may be a truth.
            work.sql(
                f"INSERT INTO {table} ({columns}) VALUES ({','.join('?' * len(row))})", *values
            )
        queries.append(f"SELECT {columns} FROM {table}")
    return queries


def test_every_row_and_value_is_still_there_on_postgresql(work, released, postgres):
    before = {query: set(work.sql(query)) for query in restore_on_postgresql(work, released)}
    assert len(work.run("review", "list").splitlines()) == 2
    for query, rows in before.items():
        assert rows <= set(work.sql(query)), query
    assert work.column("SELECT count(*) FROM crawlsuite_presence") == [4]
    assert work.run("stores", "list").count("whole shop") == 3


def test_exports_and_the_report_show_it(work, released):
    work.script(DUMP)
    tables = {name: name for name in ("products", "benchmarks", "attorneys", "articles")}
    for export, table in (tables | {"runs": "crawlsuite_runs"}).items():
        work.run("export", export, "-o", "rows.json")
        [count] = released.execute(f"SELECT count(*) FROM {table}").fetchone()
        assert len(work.feed("rows.json")) == count > 0, export
    repriced = Shop("rusteaco", 8).products[0]
    work.run("export", "changes", "-o", "changes.json")
    assert repriced.name in str(work.feed("changes.json"))
    work.run("export", "prices", "-o", "prices.json")
    assert "http://rusteaco.test/" in str(work.feed("prices.json"))
    work.run("report", "-o", "report.html")
    assert "OWN-01" in (work.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("store", ["rusteaco", "shopify", "woocommerce"])
def test_a_recrawl_keeps_ids_matches_and_history(work, store):
    if store == "rusteaco":
        shop = Shop(store, 8)
        shop.products[0].price += 10
        shop.products.pop()
        call = [store, "-a", f"base_url={restore(work, store, shop)}"]
    else:
        restore(work, store, WebShop(store, 7))
        call = ["store", "-a", f"store={store}"]
    before = [set(work.sql(query)) for query in LASTING]
    assert all(before)
    work.run("crawl", *call, "-s", "BROWSERS=0")
    assert [set(work.sql(query)) for query in LASTING] == before
    items = work.last_run()["items"]  # One that gains a field counts as changed.
    assert {outcome for outcome, count in items.items() if count} <= {"changed", "unchanged"}


@pytest.mark.parametrize(
    "saved_at", ["datetime('now')", "date('2020-01-01')"], ids=["fresh", "stale"]
)
def test_an_interrupted_crawl_is_finished(work, saved_at):
    shop = Shop("gutenberg", 12)
    address = restore(work, "gutenberg", shop)
    # The released code named a task after its arguments, of which the address is one.
    task = f"store gutenberg {sha256(repr((address, None)).encode()).hexdigest()[:16]}"
    work.sql(f"UPDATE crawlsuite_checkpoints SET task = ?, saved_at = {saved_at}", task)
    before = set(work.sql("SELECT id, url FROM products"))
    work.run("crawl", "gutenberg", "-s", "BROWSERS=0", base_url=address)
    assert before < set(work.sql("SELECT id, url FROM products"))
    stored = work.sql("SELECT url, price FROM products WHERE url LIKE ?", f"{address}/%")
    assert sorted(stored) == sorted((item.url, item.price) for item in shop.expected(address))
    assert not any(work.column("SELECT processing FROM crawlers"))

"""How long each kind of write keeps the hub from writing, in the hub's own database.

A second process plays the hub, and tries to write every 5 ms. Shops are surveyed without the
network, and vectors and scores are made up, since none of that takes the lock.
"""

import multiprocessing
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from importlib.resources import files
from itertools import count
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from scrapy.utils.project import get_project_settings

from crawlsuite.demo.hub import make_hub_database
from crawlsuite.items import Product
from crawlsuite.jobs.stores import remove_store
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.source import NO_FILE
from crawlsuite.matching.choices import Limits, Score
from crawlsuite.matching.queries.categories import assign_categories
from crawlsuite.matching.queries.embeddings import Embedded, save_vectors
from crawlsuite.matching.queries.matches import replace_matches
from crawlsuite.matching.queries.scores import Basis, save_scores
from crawlsuite.matching.snapshots import Snapshot
from crawlsuite.reports.alerts.report import report_changes
from crawlsuite.runs.account import Account
from crawlsuite.runs.queries import clear_checkpoints, load_checkpoints, save_checkpoints
from crawlsuite.shops.errand import Errand
from crawlsuite.shops.ledger import ShopLedger
from crawlsuite.shops.survey import Found, Outcome
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import db, open_database, transaction
from crawlsuite.storage.engines import Sqlite
from crawlsuite.storage.models import Category, Match, ProductRow, Store
from scripts.benchmarks.harness import Bench
from scripts.benchmarks.matching import generate

PRODUCTS, FOR_EACH_BENCHMARK = 100_000, 10
SITE = "https://shop.example"
COLUMNS = "name", "sku", "category", "description"


def run(bench: Bench) -> None:
    path = bench.folder / "app.db"
    rows: list[dict[str, Any]] = generate(PRODUCTS, "products")
    products = [
        Product(f"{SITE}/p/{n}", price=100 + n % 900, **{name: row[name] for name in COLUMNS})
        for n, row in enumerate(rows)
    ]
    for product in products:
        product.images = [f"{product.url}/{n}.jpg" for n in range(3)]
    _write_as_the_old_worker(path, products)
    released = _as_release_one(path)
    _watch(released, _upgrade(released))
    _watch(path, _steps(path, products))


def _watch(path: Path, steps: Iterator[tuple[str, float]]) -> None:
    with _hub(path) as longest:
        for step, seconds in steps:
            print(f"{step:48} {seconds:7.1f} s, locked for {longest.value:5.2f} s at most")
            longest.value = 0


def timed(step: str, work: Any, *arguments: Any) -> tuple[str, float]:
    started = time.perf_counter()
    work(*arguments)
    seconds = time.perf_counter() - started
    time.sleep(0.2)  # For the hub to get its turn.
    return step, seconds


def _upgrade(path: Path) -> Iterator[tuple[str, float]]:
    yield timed("migrations, from release 0.1", open_database, str(path))
    db.close()


def _steps(path: Path, products: list[Product]) -> Iterator[tuple[str, float]]:
    yield timed("migrations", open_database, str(path))
    for product in products:
        product.price = (product.price or 0) + 5
    yield timed("taking over, and a new price for all", _crawl, products, [])
    ours = [{"sku": p.sku, "name": p.name, "price": 1.0} for p in products[::FOR_EACH_BENCHMARK]]
    yield timed("load benchmarks", save_benchmarks, 1, ours)
    names = {id_: product.name or "" for id_, product in enumerate(products, 1)}
    vectors = (Embedded(id_, name, bytes(384 * 4), "-") for id_, name in names.items())
    yield timed("embeddings", save_vectors, ProductRow, vectors)
    scores = []
    for id_, name in names.items():
        place = (id_ - 1) // FOR_EACH_BENCHMARK
        scores.append((Score(1, place + 1, id_, 0.9, False, None), ours[place]["name"], name))
    yield timed("scores", save_scores, 1, Basis("-", 0, Snapshot(), Snapshot()), None, scores)
    matching = replace_matches, 1, set(range(1, len(ours) + 1)), Limits(10, 0.8)
    yield timed("a match for every product", *matching)
    db.execute_sql("DELETE FROM product_benchmark WHERE product_id <= 2000")
    yield timed("matching, after 2,000 removals in the hub", *matching)
    db.execute_sql("DELETE FROM product_benchmark")
    yield timed("matching, after a wipe", *matching)
    yield timed("alerts", report_changes, get_project_settings(), 1, "2000-01-01", [])
    category = Category.create(hub_id=1, name="Tea")
    choices = ((id_, name, category.id) for id_, name in names.items())
    yield timed("categories", assign_categories, 1, {category.id: "Tea"}, choices)
    fifth = len(products) // 5
    yield timed("a crawl that removes a fifth", _crawl, products[fifth:], products[:fifth])
    yield timed("stores remove", remove_store, Store.get_by_id(1))
    listed = [{name: getattr(p, name) for name in (*COLUMNS, "url", "price")} for p in products]
    yield timed("load products", save_products, "file", 1, listed)
    Match.create(benchmark_id=1, product_id=1, distance=1)  # So that each new name is weighed.
    renamed = [row | {"name": f"{row['name']} new"} for row in listed[fifth:]]
    yield timed(
        "load products --replace, renamed", save_products, "file", 1, renamed, NO_FILE, True
    )


def _crawl(on_sale: list[Product], gone: list[Product]) -> None:
    run = cast(Any, SimpleNamespace(account=Account(), save_page=None))
    ledger = ShopLedger(run, Errand("shop", SITE))
    pages = {product.url: asdict(product) for product in on_sale}
    for chunk in chunked(pages.items()):  # It resumes a run that had read every page.
        with transaction():
            save_checkpoints("shop", dict(chunk))
        time.sleep(0.01)
    with transaction():
        load_checkpoints("shop", None)
        ledger.begin()
    survey = ledger.survey
    survey.is_shop_up = True
    for product in on_sale:
        survey.mention(product.url, is_promise=True)
        survey.add(Found(product.url, [product]))
    for product in gone:
        survey.record(product.url, Outcome.GONE)
    ledger.write(on_sale)
    with transaction():
        ledger.end(True)
        clear_checkpoints("shop")
    assert not run.account.problems
    assert ProductRow.select().count() == len(on_sale)


def _write_as_the_old_worker(path: Path, products: list[Product]) -> None:
    make_hub_database(path)
    with closing(sqlite3.connect(path)) as hub, hub:
        hub.execute(
            "INSERT INTO crawlers (hub_id, name, url, selector) VALUES (1, 'shop', ?, 'shop')",
            [SITE],
        )
        hub.executemany(
            f"INSERT INTO products (crawler_id, url, price, {', '.join(COLUMNS)}) "
            "VALUES (1, ?, ?, ?, ?, ?, ?)",
            ([getattr(p, name) for name in ("url", "price", *COLUMNS)] for p in products),
        )
        hub.executemany(
            "INSERT INTO product_images (product_id, url) VALUES (?, ?)",
            ((id_, url) for id_, product in enumerate(products, 1) for url in product.images),
        )


def _as_release_one(path: Path) -> Path:
    """A copy in which that release has crawled every product, and seen three prices of each."""
    copy = Path(shutil.copy(path, path.with_name("released.db")))
    scripts = sorted(files("crawlsuite.storage.migrations").iterdir(), key=lambda file: file.name)
    with closing(sqlite3.connect(copy)) as old:
        old.execute("CREATE TABLE crawlsuite_migrations AS SELECT 1 AS number")
        for script in (script for script in scripts if "0002" <= script.name < "0009"):
            old.executescript(script.read_text("utf-8").format_map(Sqlite.column_types))
            old.execute("INSERT INTO crawlsuite_migrations VALUES (?)", [int(script.name[:4])])
        old.executescript("""
            INSERT INTO crawlsuite_products
                SELECT 1, url, url, 'listed', 'RUB', 'InStock', 1, 0 FROM products;
            INSERT INTO crawlsuite_prices
                SELECT NULL, 1, url, 'repriced', url, name, sku, price, 'RUB', 1, 'g', updated_at
                FROM (VALUES (1), (2), (3)) CROSS JOIN products""")
    return copy


@contextmanager
def _hub(path: Path) -> Iterator["Synchronized[float]"]:
    """Gives the longest time for which it could not write."""
    longest = multiprocessing.Value("d", 0.0)
    process = multiprocessing.get_context("fork").Process(target=_knock, args=(path, longest))
    process.start()
    try:
        yield longest
    finally:
        process.terminate()
        process.join()


def _knock(path: Path, longest: "Synchronized[float]") -> None:
    hub = sqlite3.connect(path, timeout=0, isolation_level=None)
    hub.executescript("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0")
    last_turn = time.perf_counter()
    for number in count():
        time.sleep(0.005)
        try:
            hub.execute(f"PRAGMA user_version = {number}")
        except sqlite3.OperationalError:
            longest.value = max(longest.value, time.perf_counter() - last_turn)
        else:
            last_turn = time.perf_counter()

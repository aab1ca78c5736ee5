"""Long writes let the hub write between their steps, and may be cut short between any two."""

from itertools import count

import pytest

from crawlsuite.demo.hub import make_hub_database
from crawlsuite.jobs.stores import remove_store
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.matching.queries.categories import assign_categories
from crawlsuite.matching.queries.embeddings import Embedded, save_vectors
from crawlsuite.matching.queries.verdicts import decide, verdicts
from crawlsuite.matching.queries.words import save_words
from crawlsuite.shops import ledger
from crawlsuite.storage.bulk import delete_in_turns
from crawlsuite.storage.database import db, give_way, open_database, transaction
from crawlsuite.storage.models import Category, ProductRow, Store
from tests.conftest import crash
from tests.shops.model import ModelShop
from tests.shops.offline import Crawl, stored_prices

ROWS = [{"name": f"Tea {n}", "sku": f"T{n}", "price": 5.0} for n in range(1500)]


@pytest.fixture
def hubs_file(work):
    make_hub_database(work.database)
    open_database(str(work.database))
    yield
    db.close()


def write_as_the_hub(work):
    work.sql("UPDATE crawlers SET name = name")


@pytest.mark.parametrize("engine", ["hubs_file", "postgres"])
def test_what_came_before_giving_way_is_kept_and_the_rest_is_not(
    request, work, between_turns, engine
):
    request.getfixturevalue(engine)
    open_database(work.env.get("APP_DATABASE_URL", str(work.database)))
    between_turns(write_as_the_hub)

    def write():
        with transaction():
            for name in "ab":
                Category.create(hub_id=1, name=name)
            delete_in_turns("categories", "name = ?", "b")
            with transaction():
                Category.create(hub_id=1, name="c")
                assert not give_way()
            crash(work)

    with pytest.raises(KeyboardInterrupt):
        write()
    db.close()
    assert work.column("SELECT name FROM categories") == ["a"]


@pytest.mark.parametrize(
    ("write", "progress"),
    [
        (lambda: save_products("other", 1, ROWS), "products"),
        (lambda: save_products("shop", 1, ROWS[:1], replace=True), "products"),
        (lambda: save_benchmarks(1, ROWS), "benchmarks"),
        (lambda: remove_store(Store.get()), "products"),
        (lambda: save_words("model", {row["name"]: b"1" for row in ROWS}), "crawlsuite_words"),
        (
            lambda: save_vectors(ProductRow, [Embedded(*row, b"1", "-") for row in names()]),
            "products WHERE embedding IS NULL",
        ),
        (
            lambda: assign_categories(1, {1: "Tea"}, [(*row, 1) for row in names()]),
            "products WHERE category_id IS NULL",
        ),
    ],
)
def test_the_hub_can_write_in_the_middle(hubs_file, work, between_turns, write, progress):
    save_products("shop", 1, ROWS)
    Category.create(hub_id=1, name="Tea")
    seen = set()

    def look(work):
        write_as_the_hub(work)
        seen.update(work.column(f"SELECT count(*) FROM {progress}"))

    look(work)
    between_turns(look)
    write()
    look(work)
    assert len(seen) > 2


def names():
    return list(ProductRow.select(ProductRow.id, ProductRow.name).tuples())


def test_a_crawl_reads_and_judges_without_the_lock(hubs_file, work, monkeypatch):
    shop = ModelShop()
    Crawl(shop)
    for module, name in (ledger, "judge"), (ledger.products, "load_store"):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, f=function: write_as_the_hub(work) or f(*a))
    assert Crawl(shop).is_complete


@pytest.mark.parametrize("turns", range(3, 20, 2))
def test_a_ruling_that_is_cut_short_is_finished_by_the_next_crawl(
    hubs_file, work, monkeypatch, between_turns, turns
):
    shop = ModelShop(24)
    Crawl(shop)
    save_benchmarks(1, ROWS[:1])
    ids = dict(work.sql("SELECT sku, id FROM products"))
    first, *_, last = shop.wares
    rejected = {(1, ids[first.sku]): False}
    decide(1, rejected)
    first.path, last.path = last.path, first.path
    shop.wares[3].path = shop.wares.pop(10).path
    for ware in shop.wares:
        ware.price += 1

    monkeypatch.setattr("crawlsuite.shops.judge.parts.PART_SIZE", 1)
    turn = count(1)
    between_turns(lambda work: crash(work) if next(turn) == turns else write_as_the_hub(work))
    with pytest.raises(KeyboardInterrupt):
        Crawl(shop)
    repriced = "SELECT sku FROM crawlsuite_prices WHERE event = 'repriced'"
    assert 0 < len(work.column(repriced)) < len(shop.wares)
    assert verdicts(1) == rejected

    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()
    assert dict(work.sql("SELECT sku, id FROM products")) == {w.sku: ids[w.sku] for w in shop.wares}
    assert sorted(work.column(repriced)) == sorted(ware.sku for ware in shop.wares)
    assert verdicts(1) == rejected
    work.sql("INSERT INTO products_fts(products_fts, rank) VALUES ('integrity-check', 1)")

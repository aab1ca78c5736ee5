"""When a match is owed, and when one ends."""

from datetime import timedelta

import pytest
from scrapy.settings import Settings

from crawlsuite import settings
from crawlsuite.items import Product
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.source import Source
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.queries.verdicts import decide, forget_pairs, verdicts
from crawlsuite.reports.prices import compare
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import HAND_MADE, Match, ProductRow
from crawlsuite.storage.timestamps import timestamp
from tests.conftest import MODEL
from tests.reports.test_prices import database, shop  # noqa: F401
from tests.shops.offline import store_pages

SENCHA = {"sku": "1", "name": "Sencha Tea 100 g", "price": 10}
KETTLE = {"sku": "2", "name": "Copper Kettle", "price": 50}
URL = "http://a.test/p"


def confirm():
    decide(1, {(1, 1): True})
    Match.create(benchmark_id=1, product_id=1, distance=HAND_MADE)


def test_no_match_is_said_only_after_a_match():
    def statuses():
        return [each.match_status for each in compare(1)]

    model = {"APP_EMBEDDING_MODEL": MODEL}
    match = Matcher(Settings(settings.options | model)).match
    save_benchmarks(1, [SENCHA, KETTLE])
    save_products("a", 1, [SENCHA])
    assert statuses() == ["not matched yet", "not matched yet"]
    match(1, [2])
    assert statuses() == ["not matched yet", "no match"]
    match(1)
    save_benchmarks(1, [KETTLE | {"price": 51}])
    save_products("a", 1, [SENCHA | {"price": 11}])
    assert statuses() == ["matched", "no match"]
    save_benchmarks(1, [KETTLE | {"name": "Bamboo Whisk"}])
    assert statuses() == ["matched", "not matched yet"]
    match(1)
    save_products("a", 1, [KETTLE])
    assert statuses() == ["matched", "not matched yet"]


@pytest.mark.parametrize(
    ("again", "excluded"),
    [
        (SENCHA, None),
        (KETTLE, "stale price"),
        ({"sku": "1", "name": SENCHA["name"]}, "stale price"),
    ],
)
def test_a_file_confirms_the_prices_that_it_gives(again, excluded):
    save_benchmarks(1, [SENCHA])
    save_products("a", 1, [SENCHA])
    confirm()
    ProductRow.update(updated_at=timestamp(timedelta(30))).execute()
    save_products("a", 1, [again])
    assert next(compare(1)).offers[0].excluded == excluded


@pytest.mark.parametrize("place", [{}, {"url": URL}])
@pytest.mark.parametrize("is_removed_first", [False, True])
@pytest.mark.parametrize(
    ("name", "stays"), [("Organic Sencha Tea 100 g", True), ("Rooibos Tea 100 g", False)]
)
def test_a_loaded_row_that_becomes_another_product(place, is_removed_first, name, stays):
    save_benchmarks(1, [SENCHA])
    save_products("a", 1, [SENCHA | place])
    confirm()
    if is_removed_first:
        forget_pairs([(1, 1)])
        ProductRow.delete().execute()
    save_products("a", 1, [SENCHA | place | {"name": name}])
    assert bool(verdicts(1)) == stays
    assert Match.select().exists() == (stays and not is_removed_first)


@pytest.mark.parametrize("is_in_hub", [True, False])
def test_a_verdict_does_not_pass_to_the_next_product_on_a_page(is_in_hub):
    save_benchmarks(1, [SENCHA])
    store_pages(shop("a"), Product(URL, SENCHA["name"], sku="S", price=10))
    confirm() if is_in_hub else decide(1, {(1, 1): True})
    store_pages(shop("a"), Product(URL, KETTLE["name"], sku="K", price=50), is_finished=True)
    for _ in range(2):  # Nor to one that takes over its SKU.
        decided = [ProductRow.get_by_id(id_).name for _, id_ in verdicts(1)]
        assert KETTLE["name"] not in decided
        assert next(compare(1)).cheapest is None
        store_pages(shop("a"), Product(URL, KETTLE["name"], sku="S", price=50), is_finished=True)


@pytest.mark.parametrize(
    ("name", "images", "price", "stays"),
    [
        ("Organic Sencha 100 g", [], 15, True),
        ("Сенча", ["http://a.test/sencha.jpg"], 15, True),
        ("Bamboo Whisk", [], 15, False),
    ],
)
def test_a_page_that_keeps_its_sku_may_still_be_another_product(name, images, price, stays):
    save_benchmarks(1, [SENCHA])
    store_pages(shop("a"), Product(URL, SENCHA["name"], sku="S", price=10, images=images))
    confirm()
    now = Product(URL, name, sku="S", price=price, images=images)
    store_pages(shop("a"), now, is_finished=True)
    assert bool(verdicts(1)) == Match.select().exists() == stays


def test_on_postgresql(postgres, work):
    db.close()
    open_database(work.env["APP_DATABASE_URL"])
    save_benchmarks(1, [SENCHA, KETTLE])
    save_products("a", 1, [SENCHA], Source(currency="EUR"))
    confirm()
    Matcher(Settings(settings.options | {"APP_EMBEDDING_MODEL": MODEL})).match(1)
    ProductRow.update(updated_at=timestamp(timedelta(30))).execute()
    assert next(compare(1)).offers[0].excluded == "stale price"
    save_products("a", 1, [SENCHA])
    sencha, kettle = compare(1)
    assert (sencha.currency, sencha.cheapest, kettle.match_status) == ("EUR", 10, "no match")
    save_products("a", 1, [SENCHA | {"name": "Bamboo Whisk"}])
    assert (next(compare(1)).match_status, verdicts(1)) == ("not matched yet", {})

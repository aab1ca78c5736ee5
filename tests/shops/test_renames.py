"""A shop that changes its language keeps its matches, however much of it one crawl reads."""

from dataclasses import replace

import pytest

from crawlsuite.items import Product
from crawlsuite.shops.queries.stores import open_store
from crawlsuite.storage.models import HAND_MADE, Benchmark, Match, ProductRow
from tests.shops.offline import SITE, store_pages

pytestmark = pytest.mark.usefixtures("database")

ENGLISH = [Product(f"{SITE}/p/{n}", f"Kettle {'x' * n}", sku=f"K{n}", price=9) for n in range(30)]
RUSSIAN = [replace(one, name=f"Чайник {'ж' * n}") for n, one in enumerate(ENGLISH)]


@pytest.fixture
def store():
    store_id = open_store("shop", SITE).id
    store_pages(store_id, *ENGLISH)
    blank = {"category": "", "units": "", "price": 1, "amount": 1, "description": ""}
    ours = Benchmark.create(hub_id=1, name="Ours", sku="A", **blank)
    for row in ProductRow.select():
        Match.create(benchmark_id=ours.id, product_id=row.id, distance=HAND_MADE)
    return store_id


@pytest.mark.parametrize("read", [3, 10, 20])
def test_a_crawl_that_is_interrupted_and_resumed(store, read):
    store_pages(store, *RUSSIAN[:read], is_finished=False)
    store_pages(store, *RUSSIAN, is_finished=True)
    assert Match.select().count() == len(ENGLISH)
    assert {row.name for row in ProductRow.select()} == {one.name for one in RUSSIAN}


def test_a_crawl_of_some_pages(store):
    store_pages(store, *RUSSIAN[:10], is_finished=True)
    assert Match.select().count() == len(ENGLISH)


def test_a_few_strangers_among_the_same_names_are_other_products(store):
    store_pages(store, *RUSSIAN[:10], *ENGLISH[10:], is_finished=True)
    assert Match.select().count() == 20

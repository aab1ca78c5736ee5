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
    return matched(ENGLISH)


def without_skus(products):
    return [replace(one, sku=None) for one in products]


def names():
    return {row.name for row in ProductRow.select()}


def matched(products):
    store_id = open_store("shop", SITE).id
    store_pages(store_id, *products)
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
    assert names() == {one.name for one in RUSSIAN}


@pytest.mark.parametrize(("renamed", "read"), [(1, 1), (2, 5), (5, 5), (5, 9), (10, 10)])
def test_a_crawl_of_some_pages(store, renamed, read):
    pages = [*RUSSIAN[:renamed], *ENGLISH[renamed:read]]
    assert not store_pages(store, *pages, is_finished=True, accepted=()).problems
    assert Match.select().count() == len(ENGLISH)
    assert names() >= {one.name for one in pages}


def test_a_whole_shop_with_no_skus():
    store_pages(matched(without_skus(ENGLISH)), *without_skus(RUSSIAN), is_finished=True)
    assert Match.select().count() == len(ENGLISH)
    assert names() == {one.name for one in RUSSIAN}


@pytest.mark.parametrize(("sku", "price"), [(None, 9), (None, 14), ("K0", 14)])
def test_with_too_little_evidence_a_person_decides(sku, price):
    store = matched([replace(ENGLISH[0], sku=sku), *ENGLISH[1:]])
    page = replace(RUSSIAN[0], sku=sku, price=price)
    [problem] = store_pages(store, page, is_finished=True, accepted=()).problems
    assert "accept=names" in problem.text
    assert names() == {one.name for one in ENGLISH}
    store_pages(store, page, is_finished=True, accepted=["names"])
    assert page.name in names()
    assert Match.select().count() == len(ENGLISH)


@pytest.mark.parametrize("sku", [None, "K0"])
def test_one_page_with_a_new_name_picture_and_price_is_another_product(sku):
    store = matched([replace(ENGLISH[0], sku=sku, images=[f"{SITE}/kettle.jpg"])])
    whisk = replace(ENGLISH[0], name="Whisk", sku=sku, price=14, images=[f"{SITE}/whisk.jpg"])
    store_pages(store, whisk, is_finished=True, accepted=())
    assert names() >= {"Whisk"}
    assert not Match.select().where(Match.product_id == ProductRow.get(name="Whisk").id).exists()


def test_a_few_strangers_among_the_same_names_are_other_products(store):
    store_pages(store, *RUSSIAN[:10], *ENGLISH[10:], is_finished=True)
    assert Match.select().count() == 20


def fate(name, new_name, pictures=(), sku=None, price=10, others=0):
    """Of the match on a page of a store that is kept to a few."""
    old, new = ([f"{SITE}/{one}"] for one in pictures) if pictures else ([], [])
    page = Product(f"{SITE}/tea", name, sku=sku, price=10, images=old)
    store = matched([page, *ENGLISH[:others]])
    now = replace(page, name=new_name, price=price, images=new)
    if store_pages(store, now, *ENGLISH[:others], is_finished=True, accepted=()).questions:
        assert new_name not in names()
        return "held"
    row = ProductRow.get(name=new_name)
    return "kept" if Match.select().where(Match.product_id == row.id).exists() else "ended"


SENCHA = "Sencha Green Tea 100 g"


@pytest.mark.parametrize("others", [0, 3])
@pytest.mark.parametrize(
    ("name", "new_name", "pictures"),
    [
        (SENCHA, "Organic Sencha Loose Leaf 100 g", ()),
        ("Sencha 100 g", "Sencha 80 g", ()),
        ("Bosch WAN28281GB Washing Machine", "Bosch Series 4 WAN28281GB 8kg Washer", ()),
        (SENCHA, "Spring Harvest", ("a.jpg", "a.jpg")),
        (SENCHA, f"Organic {SENCHA}", ("a.jpg", "b.jpg")),
    ],
)
@pytest.mark.parametrize(("sku", "price"), [("S", 15), (None, 11)])
def test_a_tracked_page_that_is_retitled_and_repriced(name, new_name, pictures, sku, price, others):
    assert fate(name, new_name, pictures, sku, price, others) == "kept"


@pytest.mark.parametrize(
    ("new_name", "pictures", "others"),
    [
        ("Gunpowder Green Tea 100 g", ("a.jpg", "b.jpg"), 0),
        ("Gunpowder Green Tea 100 g", ("a.jpg", "b.jpg"), 20),
        ("Earl Grey 100 g", (), 0),
        ("Earl Grey 100 g", ("a.jpg?v=1", "a.jpg?v=2"), 3),
    ],
)
def test_a_tracked_page_that_may_be_another_product_under_its_sku(new_name, pictures, others):
    assert fate(SENCHA, new_name, pictures, sku="S", others=others) == "held"


def test_a_replaced_word_and_another_price_with_no_sku():
    assert fate(SENCHA, "Gunpowder Green Tea 100 g", price=15) == "held"


def test_a_few_pages_that_are_all_translated_within_one_alphabet(store):
    german = [replace(one, name=f"Kessel {'y' * n}") for n, one in enumerate(ENGLISH[:3])]
    assert not store_pages(store, *german, is_finished=True, accepted=()).problems

import csv
from pathlib import Path

import numpy as np
import pytest
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching import categoriser
from crawlsuite.matching.categories import choose_categories
from crawlsuite.matching.categoriser import categorise
from crawlsuite.matching.embedder import SMALL_MODEL
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.matcher import matching_lock
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.database import Busy, db, lock, open_database
from crawlsuite.storage.models import Benchmark, Category, ProductRow, Store

SETS = Path(__file__).parents[2] / "fixtures" / "matching" / "categories"
NAMES = ["Чай", "Чай / Зелёный", "Чай / Пуэр", "Чай / Пуэр / Шэн", "Чайники", "Мёд и варенье"]


def vectors_of(model):
    return Vectors(Settings({"APP_EMBEDDING_MODEL": model, "APP_EMBEDDING_PROMPT": "name"}))


@pytest.fixture(scope="module")
def vectors():
    return vectors_of(SMALL_MODEL)


@pytest.fixture
def store(tmp_path):
    open_database(str(tmp_path / "app.db"))
    yield Store.create(hub_id=1, name="shop", url="http://shop.test/", selector="shop")
    db.close()


def add_product(store, name, **columns):
    return ProductRow.create(crawler_id=store.id, name=name, sku=name, price=1, **columns)


def assigned():
    names = {category.id: category.name for category in Category.select()}
    return [names.get(row.category_id, "") for row in ProductRow.select().order_by(ProductRow.id)]


def flags():
    return [row.processing for table in (Store, Benchmark) for row in table.select()]


def read(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize(
    ("name", "trail", "expected"),
    [
        ("Чай зеленый с мёдом", None, "Чай / Зелёный"),
        ("Лунцзин", "Каталог > Зеленые чаи", "Чай / Зелёный"),
        ("Чай Ассам", None, "Чай"),
        ("Sheng Puer 2019", None, "Чай / Пуэр / Шэн"),
        ("Мэнхай шен", "Пуэры", "Чай / Пуэр / Шэн"),
        ("Чайник зелёный", "Всё для чая", "Чайники"),
        ("Варенье из шишек", None, "Мёд и варенье"),
        ("Нож для пуэра", None, None),
        ("Пиала зелёная", None, None),
        ("!!!", "/", None),
    ],
)
def test_the_most_specific_close_category_is_chosen(name, trail, expected):
    [position] = choose_categories(NAMES, [Entry(name, category=trail)])
    assert (None if position is None else NAMES[position]) == expected


def test_products_follow_their_shelf_and_their_namesakes():
    shelf = [Entry(name, category="Юньнань") for name in ("Пуэр Иу", "Пуэр Булан", "Мэнхай 7572")]
    assert choose_categories(NAMES, [*shelf, Entry("Мэнхай 8592")]) == [2, 2, 2, 2]


def test_vectors_break_a_tie():
    names, products = ["Чай / Зелёный", "Кофе / Зелёный"], [Entry("?", category="Зелёный")] * 2
    axes = np.eye(2, dtype=np.float32)
    assert choose_categories(names, products, axes, axes[::-1]) == [1, 0]


def categorise_set(store, vectors, name):
    """How many assignments are right, how many were made, and how many should have been."""
    for row in read(SETS / name / "categories.csv"):
        Category.create(hub_id=1, name=row["name"])
    products = read(SETS / name / "products.csv")
    for row in products:
        add_product(store, row["name"], category=row["category"] or None)
    categorise(vectors, 1)
    given = [c == row["expected"] for c, row in zip(assigned(), products, strict=True) if c]
    return sum(given), len(given), sum(bool(row["expected"]) for row in products)


@pytest.mark.parametrize("half", ["tuning", "held-out"])
@pytest.mark.parametrize("has_model", [True, False])
def test_labelled_sets(store, vectors, half, has_model):
    vectors = vectors if has_model else vectors_of("no such model")
    right, given, wanted = categorise_set(store, vectors, half)
    assert right >= 0.95 * given
    assert right >= 0.9 * wanted
    assert all(bool(category.embedding) == has_model for category in Category.select())


@pytest.mark.parametrize("half", ["meaning-tuning", "meaning-held-out"])
def test_sets_that_share_no_words_with_their_categories(store, vectors, half):
    right, given, wanted = categorise_set(store, vectors, half)
    assert right >= 0.8 * given
    assert right >= 0.2 * wanted


def test_a_synonym_counts_and_a_neighbour_does_not(store, vectors):
    for name in ("Running shoes", "Home / Sofas"):
        Category.create(hub_id=1, name=name)
    for name, trail in [("Pegasus", "Sport > Sneakers"), ("Kivik", "Couches"), ("RU4", "Socks")]:
        add_product(store, name, category=trail)
    add_product(store, "Couch cushion")
    categorise(vectors, 1)
    assert assigned() == ["Running shoes", "Home / Sofas", "", ""]


def test_only_automatic_rows_that_change_are_written(store, vectors):
    tea, coffee = (Category.create(hub_id=1, name=name) for name in ("Чай", "Кофе"))
    Category.create(hub_id=2, name="Открытки")
    add_product(store, "Чай Ассам", category_id=coffee.id, category_assignment_source="manual")
    add_product(store, "Чай Ува", category_id=tea.id)
    add_product(store, "Открытка", category_id=tea.id)
    add_product(store, "Кофе Сантос")
    assert [categorise(vectors, 1).changed for _ in range(2)] == [2, 0]
    assert assigned() == ["Кофе", "Чай", "", "Кофе"]


def test_what_people_do_meanwhile_stands(store, vectors, monkeypatch):
    _, coffee = (Category.create(hub_id=1, name=name) for name in ("Чай", "Кофе"))
    products = [add_product(store, name) for name in ("Чай Ува", "Кофе Сантос", "Чай Ассам")]
    assign = categoriser.assign_categories

    def interfere(*arguments):
        coffee.delete_instance()
        products[0].category_assignment_source = "manual"
        products[0].save()
        return assign(*arguments)

    monkeypatch.setattr(categoriser, "assign_categories", interfere)
    categorise(vectors, 1)
    assert assigned() == ["", "", "Чай"]


def test_flags_are_set_and_cleared_on_failure_too(store, vectors, monkeypatch):
    columns = dict.fromkeys(("name", "sku", "category", "units", "description"), "-")
    Benchmark.create(hub_id=1, price=1, amount=1, **columns)

    def fail(_):
        assert flags() == [True, True]
        raise OSError("disk full")

    monkeypatch.setattr(categoriser, "automatic_products", fail)
    with pytest.raises(OSError, match="disk full"):
        categorise(vectors, 1)
    assert flags() == [False, False]


@pytest.mark.parametrize("name", ["store shop", matching_lock(1)])
def test_a_busy_hub_is_left_alone(store, vectors, name):
    Store.update(processing=True).execute()
    with lock(name), pytest.raises(Busy):
        categorise(vectors, 1)
    assert flags() == [True]


def test_a_mistyped_hub_is_an_error(store, vectors):
    with pytest.raises(CrawlsuiteError, match="Hub 11 has no stores"):
        categorise(vectors, 11)

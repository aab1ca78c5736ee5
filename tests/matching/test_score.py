import csv
import random
from pathlib import Path

import numpy as np
import pytest

from crawlsuite.demo.shops.catalogue import stock
from crawlsuite.matching.entries import make_entry
from crawlsuite.matching.index import Index
from crawlsuite.matching.score import find_matches
from tests.conftest import BENCHMARKS

TEA = Path(__file__).parents[2] / "fixtures" / "matching" / "tea"
SHELF = ["Ромашка", "Ройбуш с ванилью", "Чайник стеклянный", "Дарджилинг"]


def entry(name, sku=None, price=None):
    return make_entry(name, sku, None, None, price, None, None)


def read(path):
    with path.open(encoding="utf-8-sig") as file:
        return [
            make_entry(
                *(row[column] for column in ("name", "sku", "category", "description")),
                *(float(row[column] or 0) for column in ("price", "amount")),
                row["units"],
            )
            for row in csv.DictReader(file)
        ]


def matches(benchmarks, products, floor=0.8):
    wanted = list(range(len(benchmarks)))
    return list(find_matches(Index(benchmarks, None), Index(products, None), wanted, floor))


def score(ours, theirs):
    found = matches([ours], [theirs, *map(entry, SHELF)], floor=0)
    return max((row[2] for row in found if row[1] == 0), default=0)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Те Гуань Инь", "Tie Guan Yin"),
        ("Те Гуань Инь", "Чай улун Тегуаньинь, 250г"),
        ("Эрл Грей", "Earl Grey black tea"),
        ("Да Хун Пао", "Da Hong Pao"),
        ("Жасминовый зелёный чай", "Зеленый чай с жасмином"),
        ("Шу пуэр 2018", "Пуэр шу 2018 г., блин 357 г"),
        ("Acme Turntable PSLX350H", "Acme PS-LX350H Belt-Drive Turntable"),
    ],
)
def test_one_product_in_other_words(ours, theirs):
    assert score(entry(ours), entry(theirs)) >= 0.8


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Сенча", "Сенча с жасмином"),
        ("Сенча с манго", "Сенча с жасмином"),
        ("Шу пуэр Мэнхай", "Шэн пуэр Мэнхай"),
        ("Шу пуэр Мэнхай 2018", "Шу пуэр Мэнхай 2021"),
        ("Эрл Грей зелёный", "Эрл Грей чёрный"),
        ("Да Хун Пао", "Дянь Хун"),
        ("Acme EOS 450D", "Acme EOS 500D"),
    ],
)
def test_a_relative_is_no_match_even_without_rivals(ours, theirs):
    assert score(entry(ours), entry(theirs)) < 0.8


def test_every_size_and_duplicate_is_found():
    names = ["Сенча 100 г", "Сенча, 100гр.", "Чай Сенча 0,5 кг", "Сенча", "Сенча 25 x 2 г"]
    found = matches([entry("Сенча 100 г")], [*map(entry, names + SHELF)])
    assert {row[1]: row[3] for row in found} == {0: True, 1: True, 2: False, 3: None, 4: False}
    assert all(type(row[2]) is float and np.float32(row[2]) < 1 for row in found)


@pytest.mark.parametrize("price", [200, 800])
def test_half_or_twice_the_price_costs_nothing(price):
    ours = entry("Ассам", price=400)
    assert score(ours, entry("Ассам", price=price)) == score(ours, ours) >= 0.8


@pytest.mark.parametrize(
    ("sku", "counts"),
    [("00101", False), ("10234", False), ("TEA-001", False), ("KX-TG6512B", True)],
)
def test_only_a_real_code_is_evidence(sku, counts):
    names = "Acme cordless phone black", "Acme DECT phone with two handsets"
    plain, coded = (score(*(entry(name, given) for name in names)) for given in (None, sku))
    assert coded > plain if counts else coded == plain


def test_one_benchmark_gets_the_rows_that_it_gets_among_all():
    rng = np.random.default_rng(0)
    ours, theirs = (
        Index(entries, rng.standard_normal((len(entries), 64), np.float32) / 8)
        for entries in (read(TEA / "benchmarks.csv"), read(TEA / "products.csv"))
    )
    everything = list(find_matches(ours, theirs, list(range(len(ours.entries))), 0.1))
    assert len(everything) > 200
    for n in range(0, len(ours.entries), 5):
        assert list(find_matches(ours, theirs, [n], 0.1)) == [r for r in everything if r[0] == n]


@pytest.mark.parametrize("shop", ["rusteaco", "101tea", "gutenberg", "teanadin", "wintergreen"])
def test_the_demo_shops_match(shop):
    products = [
        make_entry(
            record.name, record.sku, None, record.description, record.price, record.grams, "г"
        )
        for record in stock(shop, 100, 0, "/{}", variants=False)
    ]
    found = matches(read(BENCHMARKS), products)
    assert [row[:2] for row in found] == [(n, n) for n in range(8)]


def test_any_names_can_be_scored():
    rng = random.Random(0)
    pieces = [
        "",
        " ",
        "чай",
        "ь",
        "100 г",
        "²",
        "٣",
        "茶",
        "🍵",
        "-",
        "0",
        "x1y2",
        "\0",
        "İ",
        "a" * 400,
    ]
    for _ in range(100):
        ours, theirs = (
            [entry("".join(rng.choices(pieces, k=3)), rng.choice(pieces)) for _ in range(size)]
            for size in (rng.randrange(4), rng.randrange(4))
        )
        assert all(0 <= row[2] < 1 for row in matches(ours, theirs, floor=0))

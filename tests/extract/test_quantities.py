import random

import pytest

from crawlsuite.extract.quantities import Quantity, read_quantity


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("/75 гр.", (75, "г", 75, "g")),
        ("за кг", (1, "кг", 1000, "g")),
        ("1 900 ₽/уп.", (1, "шт", 1, "pcs")),
        ("0,750 КГ", (0.75, "кг", 750, "g")),
        ("1,250 кг", (1.25, "кг", 1250, "g")),
        ("2\xa0500 граммов", (2500, "г", 2500, "g")),
        ("2000 г", (2000, "г", 2000, "g")),
        ("Шу 7572, 2016 г, кирпич 250г", (250, "г", 250, "g")),
        ("Купаж № 1 200 г", (200, "г", 200, "g")),
        ("Blend 69 100 g", (100, "г", 100, "g")),
        ("Blend 5 - 100 g", (100, "г", 100, "g")),
        ("15 пакетиков по 2,5 г", (37.5, "г", 37.5, "g")),
        ("4гх10", (40, "г", 40, "g")),
        ("12 саше (30 г)", (30, "г", 30, "g")),
        ("18 пирамидок", (18, "шт", 18, "pcs")),
        ("1,2 л", (1.2, "л", 1200, "ml")),
        ("1 1/2 lb", (1.5, "lb", 680.388555, "g")),
        ("2 fl. oz", (59.147059, "мл", 59.147059, "ml")),
    ],
)
def test_size(text, size):
    assert read_quantity(text) == Quantity(*size)


@pytest.mark.parametrize(
    "text",
    ["", "100", "0 г", "90–110 г", "50 г - 70 г", "сбор 2000 г.", "5 лет", "3 года", "Набор"],
)
def test_no_size(text):
    assert read_quantity(text) is None


def test_a_size_is_found_among_a_name_s_other_numbers():
    rng = random.Random(3)
    for _ in range(1000):
        count, grams = rng.randint(2, 99), rng.randint(1, 999)
        size, total = rng.choice(
            [(f"{grams} г", grams), (f"{count} пак. x {grams}гр", count * grams)]
        )
        name = rng.choice(["Улун", "Пуэр 8582", f"Шэн {rng.randint(2001, 2030)} г.,", "5 лет,"])
        assert read_quantity(f"{name} {size} (ж/б)").base_amount == total, (name, size)


def test_noise_gives_a_positive_size_or_none():
    rng = random.Random(4)
    pieces = [*"0012 .,/-x№", "г", "кг", "шт", "oz", " 000"]
    for _ in range(3000):
        size = read_quantity("".join(rng.choices(pieces, k=rng.randrange(12))))
        assert size is None or size.amount > 0

import random

import pytest
from babel.numbers import format_currency, get_currency_precision, get_territory_currencies
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlsuite.extract.currencies import read_currency
from crawlsuite.extract.prices import plain_price, read_price
from scripts.list_currencies import TABLE, table


@pytest.mark.parametrize(
    ("text", "price"),
    [
        *((f"1{mark}250 ₽", 1250) for mark in (" ", "\xa0", "\u202f", ".", ",", "")),
        ("от 1 250 ₽/шт", 1250),
        ("1.250,50 руб.", 1250.5),
        ("$1,250.50", 1250.5),
        ("Цена за 100 г 350 р.", 350),
        ("350 за 100 г", 350),
        ("350 ₽/100", 350),
        ("990 1 200", 990),
        ("990 1 200 ₽", 990),
        ("от 350 до 900 ₽", 350),
        ("350–900 ₽", 350),
        ("1 250 руб. 50 коп.", 1250.5),
        ("CHF 2’450.–", 2450),
        ("US$ ١٬٢٤٩٫٥٠", 1249.5),
        ("₹1,24,999.00", 124999),
        ("KWD 12.500", 12.5),
        ("1,234.500 د.ك", 1234.5),
        ("Rp 12.500", 12500),
        ("R189", 189),
        ("268元", 268),
        ("Pack of 2: CHF 9.90", 9.9),
        ("0.250", 0.25),
        ("-15% 850 ₽", 850),
        ("Экономия 50 ₽ 450 ₽", 450),
        ("Цена по запросу", None),
        ("Цена по запросу: 8 800 555-35-35", None),
        ("0 ₽", None),
        ("-5 ₽", None),
        ("100 г", None),
        ("9" * 400, None),
        ("", None),
    ],
)
def test_price(text, price):
    assert read_price(text) == price


@pytest.mark.parametrize(
    ("value", "price"),
    [("1250.500", 1250.5), (90, 90), ("1 250,5", 1250.5), ("0.0", None), ("NaN", None), ([], None)],
)
def test_a_price_written_for_programs(value, price):
    assert plain_price(value) == price


@pytest.mark.parametrize(
    ("text", "code"), [("350р.", "RUB"), ("5 рублей", "RUB"), ("€4", "EUR"), ("350 гр", None)]
)
def test_currency(text, code):
    assert read_currency(text) == code


@pytest.mark.parametrize(
    ("text", "likely", "code"),
    [
        ("$5", [], None),
        ("$5", ["EUR", "NZD"], "NZD"),
        ("49 kr", [], None),
        ("49 kr.", ["DKK"], "DKK"),
        ("¥500", [], None),
        ("£5", [], "GBP"),
        ("5 руб.", ["BYN"], "BYN"),
        ("R189.00", [], "ZAR"),
        ("3,749.00 ر.س.", [], "SAR"),
        ("NGN 900", [], "NGN"),
        ("TRY 90", [], "TRY"),
        ("TRY ALL 3 TOP teas", [], None),
    ],
)
def test_signs_that_need_their_surroundings(text, likely, code):
    assert read_currency(text, likely) == code


LOCALES = "en_US en_IN de_DE de_CH fr_FR fr_MA fr_SN sv_SE pl_PL hu_HU pt_BR es_CL tr_TR ru_BY"
LOCALES += " uk_UA ar_EG ar_KW he_IL bn_BD ja_JP zh_CN ko_KR th_TH vi_VN id_ID en_ZA en_NG"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(LOCALES.split()), st.integers(1, 10**9))
def test_money_as_a_locale_writes_it_reads_back(locale, smallest_units):
    code = get_territory_currencies(locale[-2:])[0]
    price = smallest_units / 10 ** get_currency_precision(code)
    text = format_currency(price, code, locale=locale, numbering_system="default")
    assert (read_price(text), read_currency(text, [code])) == (price, code), text


def test_the_currency_table_is_babels():
    assert TABLE.read_text(encoding="utf-8") == table()


def test_any_spelling_of_a_price_reads_back():
    rng = random.Random(1)
    for _ in range(2000):
        cents = rng.randrange(1, 10 ** rng.randint(3, 9))
        thousands, point = rng.choice([" ,", "\xa0.", ".,", ",.", ("", ","), ("", ".")])
        number = f"{cents // 100:,}".replace(",", thousands) + f"{point}{cents % 100:02}"
        before = rng.choice(["", "от ", "Цена: ", "Цена за 50 г "])
        text = before + number + rng.choice(["", " ₽", "р.", " руб./100 г"])
        assert read_price(text) == cents / 100, text


def test_noise_gives_a_positive_price_or_none():
    rng = random.Random(2)
    for _ in range(2000):
        price = read_price("".join(rng.choices("0019 .,-/₽р%г\n", k=rng.randrange(30))))
        assert price is None or 0 < price < 1e13

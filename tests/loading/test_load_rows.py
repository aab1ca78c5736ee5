from urllib.parse import urlsplit

import pytest

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract import tables
from crawlsuite.items import Product
from crawlsuite.loading import sheets
from crawlsuite.loading.load import load_benchmarks, load_categories, load_products
from crawlsuite.matching.queries.verdicts import decide, learn_from_hub, verdicts
from crawlsuite.reports.export import write_export
from crawlsuite.reports.queries import exports
from crawlsuite.reports.queries.history import price_changes
from crawlsuite.shops.queries.stores import open_store
from crawlsuite.storage.database import Busy, lock
from tests.shops.offline import store_pages

PRODUCTS = "SELECT sku, name, category, units, price, amount, description, url FROM products"


@pytest.fixture
def crawled(file):
    """Two sizes under one SKU, and a product with none."""
    shared = {"name": "=Чай", "units": "г", "description": "a\xa0b\x0bc " + "я" * 40_000}
    items = [
        Product(url=f"https://tea.example/{key}", sku=sku, price=1.125, amount=n, **shared)
        for key, sku, n in [("a", "007", 50), ("b", "007", 100), ("c", None, 250)]
    ]
    store_pages(open_store("tea", "https://tea.example").id, *items)


def test_only_a_name_is_required(file, work):
    load_benchmarks(file("Название\nАссам, лист\n"))
    [(sku, *rest)] = work.sql(
        "SELECT sku, name, category, description, price, amount, units FROM benchmarks"
    )
    assert sku.startswith("auto-")
    assert rest == ["Ассам, лист", "-", "-", 0, 1, "шт"]


def test_rows_without_a_sku_are_told_apart_by_size(file, work):
    load_benchmarks(file("name,weight,price\nTea,100 g,1\nTea,1 kg,2\nMate,,3"))
    summary = load_benchmarks(file("name,weight,price\nTea,1000 г,5\nMate,50 g,"))
    assert (summary.added, summary.changed) == (0, 2)
    assert work.sql("SELECT amount, price FROM benchmarks") == [(100, 1), (1000, 5), (50, 3)]
    [problem] = load_benchmarks(file("name,price\nTea,9")).problems
    assert problem == "row 2: 2 stored rows have its name; give its sku"


@pytest.mark.parametrize(
    ("titles", "cells", "size"),
    [
        ("Фасовка", "25 x 2 г", (50, "г")),
        ("Вес, г;Ед. изм.;Количество", "100;шт;0", (100, "г")),
        ("Weight (kg)", "0,25", (0.25, "kg")),
        ("Вес в граммах", "100", (100, "г")),
        ("Цена за 100 г, руб.", "5", (100, "г")),
        ("Ед. изм.", "кг", (1, "кг")),
        ("Ед. изм.", "100 г", (100, "г")),
        ("amount;units", ";г", (1, "шт")),
        ("amount", "100", (100, "-")),
    ],
)
def test_sizes(file, work, titles, cells, size):
    assert load_benchmarks(file(f"Наименование товара;{titles}\nЧай;{cells}")).problems == []
    assert work.sql("SELECT amount, units FROM benchmarks") == [size]


def test_a_blank_cell_erases_nothing(file, work):
    header = "sku,name,category,price,amount,units\n"
    load_benchmarks(file(header + "1,Tea,Black,5,1,kg"))
    assert load_benchmarks(file(header + "1,Tea,-,,,")).unchanged == 1
    [problem] = load_benchmarks(file(header + "1,Tea,,,500,")).problems
    assert "amount has no units" in problem
    assert work.sql("SELECT category, price, amount FROM benchmarks") == [("Black", 5, 1)]


def test_a_currency_typed_in_wide_letters_is_the_usual_one(file):
    summary = load_benchmarks(file("name;price;currency\nA;5;\uff35\uff33\uff24\nB;7;USD"))
    assert (summary.added, summary.problems) == (2, [])


def test_totals_and_other_currencies_stay_out(file, work):
    summary = load_benchmarks(file("name;price\nA;5 ₽\nB;$7\nC;8 руб.\nИтого:;20"))
    assert summary.problems == ["row 3: its price is not in RUB, as the list is"]
    assert "Row 5 is a total" in str(summary)
    assert work.column("SELECT name FROM benchmarks") == ["A", "C"]


@pytest.mark.parametrize(
    ("module", "limit", "value"), [(sheets, "MAX_ROWS", 1), (tables, "MAX_MEGABYTES", 0)]
)
def test_a_file_past_a_limit_is_refused(file, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(CrawlsuiteError, match="Split it"):
        load_benchmarks(file("name\nA\nB"))


def test_products_get_a_store(file, work):
    file("sku,name,price,url\n1,A,5,\n2,B,,\n3,C,1,/c")
    output = work.run("load", "products", "f.csv", "--store", "Чайная", "--hub", 2, status=1)
    assert "row 4: url '/c' must be" in output
    assert load_products(file("sku,name,price\n2,B,7"), "чайная").changed == 1
    [(hub, count, url)] = work.sql("SELECT hub_id, num_products, url FROM crawlers")
    assert (hub, count, urlsplit(url).scheme) == (2, 2, "https")
    assert work.sql(PRODUCTS)[1] == ("2", "B", None, None, 7, None, None, None)
    work.run("load", "products", "f.csv", status=2)


def test_products_wait_for_no_crawl(file):
    with lock("store tea"), pytest.raises(Busy):
        load_products(file("name\nA"), "tea")


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx"])
def test_products_load_back_unchanged(crawled, work, name):
    before = work.sql("SELECT * FROM products")
    write_export(exports.products("tea"), work.folder / name)
    summary = load_products(work.folder / name, "tea")
    assert (summary.unchanged, summary.problems) == (3, [])
    assert work.sql("SELECT * FROM products") == before
    assert load_products(work.folder / name, "copy").added == 3
    rows = [row[:6] + row[7:] for row in work.sql(PRODUCTS + " ORDER BY id")]
    assert rows[:3] == rows[3:]


def test_a_crawled_product_keeps_what_the_file_lacks(crawled, file, work):
    before = work.sql(PRODUCTS)
    assert load_products(file("sku,name,price,size\n007,=Чай,9,100 г"), "tea").changed == 1
    assert work.sql(PRODUCTS) == [before[0], (*before[1][:4], 9, *before[1][5:]), before[2]]
    [problem] = load_products(file("sku,name,price\n007,=Чай,1"), "tea").problems
    assert "give its url" in problem


@pytest.mark.parametrize("header", ["", "name\n", "Список\n\nКатегория\n"])
def test_categories_are_added_once(file, work, header):
    load_categories(file(header + "Зелёный чай\nКофе, какао\n\nЗЕЛЁНЫЙ ЧАЙ\n"))
    summary = load_categories(file("кофе, какао\nУлун,,\n,,"))
    assert (summary.added, summary.unchanged) == (1, 1)
    names = work.column("SELECT name FROM categories ORDER BY id")
    assert names == ["Зелёный чай", "Кофе, какао", "Улун"]


def test_a_list_that_gains_skus_keeps_its_rows_verdicts_and_history(file, work):
    for text in ("name,price\nSencha,450", "sku,name,price\n7,Sencha,600"):
        load_benchmarks(file(text))
        load_products(file(text), "rival")
        decide(1, {} if "sku" in text else {(1, 1): False})
    load_products(file("sku,name,url\n7,Sencha 50 g,https://rival.example/7"), "rival")
    assert work.sql("SELECT id, sku, price FROM benchmarks") == [(1, "7", 600)]
    assert work.sql("SELECT id, sku, price FROM products") == [(1, "7", 600)]
    assert verdicts(1) == {(1, 1): False}
    assert [change.old and change.old.price for change in price_changes()] == [None, 450, 600]


def test_a_verdict_follows_its_product_and_never_a_sibling(file, crawled, work):
    load_benchmarks(file("name\nTea"))
    decide(1, {(1, 1): True, (1, 3): False})
    work.sql("DELETE FROM products WHERE id = 1")
    for column in ("url", "sku"):
        work.sql(f"UPDATE products SET {column} = {column} || '-new' WHERE id = 3")
        learn_from_hub(1)
    assert verdicts(1) == {(1, 3): False}


def test_a_benchmark_that_is_loaded_again_inherits_no_rejection(file, crawled, work):
    load_benchmarks(file("sku,name\n1,Tea"))
    work.sql("INSERT INTO crawlsuite_pairs VALUES (1, 1, '1', '007', 1, 'match', 0.9, NULL)")
    work.sql("DELETE FROM benchmarks")
    load_benchmarks(file("sku,name\n1,Tea"))
    learn_from_hub(1)
    assert verdicts(1) == {}


def test_a_file_in_another_currency_than_the_crawl_is_refused(file, crawled, work):
    work.sql("UPDATE crawlsuite_products SET currency = 'RUB'")
    with pytest.raises(CrawlsuiteError, match="earlier ones are in RUB"):
        load_products(file("name,price\nTea,$4"), "tea")
    assert load_products(file("name,price\nTea,400 ₽"), "tea").added == 1


def test_a_price_by_the_piece_ends_one_by_the_kilogram(file, work):
    load_benchmarks(file("sku;name;amount;units\n1;Tea;;кг\n2;Mate;100;г"))
    load_benchmarks(file("sku;name;units\n1;Tea;шт\n2;Mate;шт"))
    assert work.sql("SELECT amount, units FROM benchmarks") == [(1, "шт"), (100, "г")]


def test_a_column_that_may_be_stock_is_named(file):
    summary = load_benchmarks(file("name;Количество;units\nTeapot;12;шт"))
    assert "--column 'amount=Количество'" in str(summary)


def test_two_hubs_stores_of_one_name_are_exported_apart(file, work):
    for hub in (1, 2):
        load_products(file(f"name,price\nTea,{hub}00"), "rival", hub)
    with pytest.raises(CrawlsuiteError, match="hubs 1, 2"):
        exports.products("rival")
    [row] = exports.products("rival", 2).rows
    assert 200 in row
    assert "Hub 7 has no" in work.run("report", "-o", "report.html", "--hub", 7, status=1)


def test_a_list_that_was_stored_in_the_other_script_keeps_its_rows(work, file):
    english = file("name;price;size\nAssam;5;100 g\nTeapot;9;")
    load_benchmarks(english)
    stored = work.sql("SELECT id, sku, amount, units FROM benchmarks")
    assert [row[2:] for row in stored] == [(100, "g"), (1, "pcs")]
    work.sql("UPDATE benchmarks SET units = CASE units WHEN 'g' THEN 'г' ELSE 'шт' END")
    assert load_benchmarks(english).unchanged == 2
    assert work.sql("SELECT id, sku, amount, units FROM benchmarks") == stored

from crawlsuite.loading.load import load_benchmarks, load_products
from crawlsuite.matching.entries import make_entry
from crawlsuite.reports.prices import compare
from crawlsuite.storage.database import db, open_database


def test_loaded_prices_have_a_history(work):
    for price in (200, 250):
        (work.folder / "theirs.csv").write_text(f"sku,name,price\n007,Сенча,{price}\n8,Габа,\n")
        work.run("load", "products", "theirs.csv", "--store", "market")
    assert work.sql("SELECT event, sku, price FROM crawlsuite_prices ORDER BY id") == [
        ("new", "007", 200),
        ("repriced", "007", 250),
    ]
    assert "Wrote 2 rows" in work.run("export", "changes", "-o", "changes.json")


def load(work, what, text, *words, status=0):
    (work.folder / "list.csv").write_text(text)
    return work.run("load", what, "list.csv", *words, status=status)


def test_a_loaded_currency_is_never_compared_with_another(work):
    load(work, "benchmarks", "name;price\nСенча 100 г;350 ₽\n")
    load(work, "products", "name;price;currency\nСенча 100 г;5;usd\n", "--store", "abroad")
    work.sql("INSERT INTO product_benchmark VALUES (1, 1, 1.0)")
    work.run("export", "prices", "-o", "prices.json")
    (row,) = work.feed("prices.json")
    assert (row["our_currency"], row["currency"]) == ("RUB", "USD")
    assert row["excluded"] == "another currency"
    assert "earlier ones are in RUB" in load(work, "benchmarks", "name;price\nГаба;$4\n", status=1)


def test_sizes_and_skus_as_people_leave_them(work):
    first = "sku;name;amount;units\n02;Ассам;0,1;кг\nн/д;Габа;;кг\nн/д;Мате;50;г\n"
    load(work, "benchmarks", first)
    load(work, "benchmarks", "sku;name\n02;Ассам 250 г\n")
    assert work.sql("SELECT name, amount, units FROM benchmarks ORDER BY id") == [
        ("Ассам 250 г", 1, "шт"),
        ("Габа", 1, "кг"),
        ("Мате", 50, "г"),
    ]


def test_a_capacity_tells_goods_apart_and_scales_no_price(work):
    lists = {
        "ours.csv": "sku,name,price,volume\nK,Brevik Kettle K2 1.7 L,50,\nR,Fjell Talon,90,20 L\n",
        "a.csv": "name,price\nBrevik Kettle K2 1.0 L,20\nFjell Talon Backpack 20 L,80\n",
        "b.csv": "name,price\nBrevik Kettle K2,40\nFjell Talon 15 L,70\n",
    }
    for name, text in lists.items():
        (work.folder / name).write_text(text)
    open_database(str(work.database))
    load_benchmarks(work.folder / "ours.csv")
    for store in "ab":
        load_products(work.folder / f"{store}.csv", store)
    work.sql("INSERT INTO product_benchmark SELECT id, 2 - id % 2, 1.0 FROM products")
    found = list(compare(1))
    db.close()
    assert [(ours.unit, ours.median, [o.excluded for o in ours.offers]) for ours in found] == [
        ("pack", 40, ["another capacity", None]),
        ("pack", 80, [None, "another capacity"]),
    ]
    assert make_entry("Kettle 1.0 L", *[None] * 6).size.base_amount == 1000

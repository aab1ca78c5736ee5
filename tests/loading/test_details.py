import pytest

from crawlsuite.items import Product
from crawlsuite.loading.barcodes import read_barcode
from crawlsuite.loading.load import load_benchmarks, load_products
from crawlsuite.matching.queries.embeddings import benchmarks_of, products_on_sale
from crawlsuite.reports.queries import exports
from crawlsuite.shops.queries.stores import open_store
from tests.shops.offline import store_pages

EAN, UPC = "4006381333931", "036000291452"


def exported(export, *names):
    return [tuple(row[export.columns.index(name)] for name in names) for row in export.rows]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (EAN, EAN),
        (f"'{UPC}", UPC),
        (f'="{UPC}"', UPC),
        (UPC[1:], UPC),
        ("4 006381\xa0333931", EAN),
        ("96385074", "96385074"),
        ("4.00638E+12", None),
        ("4006381333932", None),
        ("17", None),
    ],
)
def test_barcodes(cell, expected):
    assert read_barcode(cell) == expected


def test_a_bad_barcode_is_counted_and_its_row_kept(file):
    summary = load_benchmarks(
        file(f"name,UPC,EAN\nA,,{EAN}\nB,,4.00638E+12\nC,,n/a\nD,,4006381333932")
    )
    assert summary.notes[0].startswith("Barcodes left out of their rows: 1.")
    assert exported(exports.benchmarks(), "gtin") == [(EAN,), (None,), (None,), ("4006381333932",)]
    assert summary.notes[1].endswith("kept but match nothing: 1.")


def test_a_column_with_no_title_is_no_sku(file):
    load_benchmarks(file(f"sku,name,ean,\nP1,Pen,{EAN},"))
    assert exported(exports.benchmarks(), "sku", "gtin") == [("P1", EAN)]


def test_cost_is_not_the_price(file):
    load_benchmarks(file("name,cost\nA,3"))
    load_benchmarks(file("name,стоимость,себестоимость\nB,5,4"))
    assert exported(exports.benchmarks(), "price", "cost") == [(0, 3), (5, 4)]
    assert load_products(file("name,cost\nA,3"), "rival").unused_columns == ["cost"]
    [problem] = load_benchmarks(file("name,price (EUR),cost (USD)\nC,5,4")).problems
    assert "its cost is not in EUR" in problem


def test_details_are_updated_and_follow_a_new_sku(file):
    load_benchmarks(file("name,brand,mpn\nPen,Stabilo,88/46"))
    assert load_benchmarks(file(f"name,barcode\nPen,{EAN}")).changed == 1
    load_benchmarks(file("sku,name,brand\nP1,Pen,"))
    assert [row[8:] for row in benchmarks_of(1)] == [(None, "Stabilo", EAN, "88/46")]
    assert load_benchmarks(file(f"sku,name,gtin\nP1,Pen,{EAN}")).unchanged == 1


def test_a_reused_id_inherits_nothing(file, work):
    load_benchmarks(file("sku,name,brand\n1,Pen,Stabilo"))
    load_products(file("sku,name,brand,url\n1,Pen,Stabilo,https://a.example/s"), "rival")
    work.sql("UPDATE benchmarks SET sku = '2'")
    work.sql("UPDATE products SET url = 'https://a.example/xl'")
    assert [row[9] for row in benchmarks_of(1) + products_on_sale(1)] == [None, None]
    work.sql("DELETE FROM benchmarks")
    load_benchmarks(file("sku,name\n1,Ink"))
    assert exported(exports.benchmarks(), "brand") == [(None,)]


def test_crawled_and_loaded_products_read_alike(file):
    store = open_store("pens", "https://pens.example").id
    store_pages(store, Product(url="https://pens.example/a", name="A", sku="a", price=1, mpn="X1"))
    load_products(file(f"sku,name,ean,mpn\na,A,,X2\nb,B,{EAN},"), "pens")
    expected = [(None, None, "X2"), (None, EAN, None)]
    assert [row[9:] for row in products_on_sale(store)] == expected
    assert exported(exports.products(), "brand", "gtin", "mpn") == expected

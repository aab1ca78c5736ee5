"""The file of new prices changes nothing else in our shop."""

import csv
from datetime import timedelta

import pytest
from openpyxl import Workbook

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.load import load_benchmarks
from crawlsuite.loading.queries.shop_rows import ShopRow
from crawlsuite.loading.queries.unfinished import UnfinishedLoad
from crawlsuite.reports import price_exports
from crawlsuite.reports.export import write_export
from crawlsuite.storage.models import Benchmark
from crawlsuite.storage.timestamps import timestamp
from tests.reports.test_prices import database, offer  # noqa: F401

SHOPIFY = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price,Status"
GLASSES = "glasses,Glasses,Lens,+1.50,G1,40,draft", "glasses,,,+2.00,G2,41,"
WOO = "ID,Type,SKU,Name,Regular price,Sale price,Date sale price starts"


class Shop:
    def __init__(self, folder):
        self.folder = folder

    def load(self, *lines):
        (self.folder / "ours.csv").write_text("\n".join(lines))
        return load_benchmarks(self.folder / "ours.csv")

    def undercut(self, **prices):
        for sku, price in prices.items():
            offer(Benchmark.get(sku=sku), "a", price, 1, "pcs")

    def file(self, platform):
        export = price_exports.suggestions(format=platform)
        write_export(export, self.folder / "new.csv")
        self.notes = " ".join(export.notes)
        with (self.folder / "new.csv").open(encoding="utf-8-sig") as file:
            self.titles, *rows = csv.reader(file)
        return [",".join(row) for row in rows]


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def test_shopify_gets_whole_products_with_their_status(shop):
    shop.load(SHOPIFY, *GLASSES, "level,Level,Title,Any,L,9,active", "odd,Odd,Sum,=1+1,O,9,active")
    shop.load("sku,name,price", "P,Plain,9")
    shop.undercut(G1=35, L=9, O=8, P=8)
    assert shop.file("shopify") == [
        "glasses,Glasses,Lens,+1.50,,,,,G1,35.00,draft",
        "glasses,Glasses,Lens,+2.00,,,,,G2,41.00,draft",
    ]
    assert shop.titles[-1] == "Status"
    assert "('P'): Shopify finds a variant by its handle" in shop.notes
    assert "('O'): a spreadsheet would run" in shop.notes


def test_the_other_variants_are_those_of_the_last_export_as_it_stood(shop):
    shop.load(SHOPIFY, *GLASSES, "glasses,,,+9.00,GONE,49,")
    assert shop.load(SHOPIFY, *GLASSES, "glasses,,,+3.00,G2,43,", "glasses,,,+0,n/a,0,").problems
    shop.load("sku,name,price", "G2,Glasses - +2.00,99")
    shop.undercut(G1=35, GONE=30)
    assert [row.split(",", 8)[-1] for row in shop.file("shopify")] == [
        "G1,35.00,draft",
        "G2,41.00,draft",
        "G2,43.00,draft",
        "n/a,0.00,draft",
    ]
    assert "Left out 1 of the new prices ('GONE')" in shop.notes


@pytest.mark.parametrize(
    "other", ["glasses,,,+3,G3,,", "glasses,,,+3,G3,4,5,,x", "glasses,,,,G3,4,"]
)
def test_a_product_with_an_unreadable_variant_is_left_out(shop, other):
    shop.load(SHOPIFY, *GLASSES, other)
    shop.undercut(G1=35)
    with pytest.raises(CrawlsuiteError, match="Left out 1"):
        shop.file("shopify")


@pytest.mark.parametrize(
    ("platform", "lines"),
    [("shopify", [SHOPIFY, *GLASSES]), ("woocommerce", [WOO, "1,simple,G1,Glasses,40,,"])],
)
def test_an_old_or_half_loaded_export_makes_no_file(shop, platform, lines):
    shop.load(*lines)
    shop.undercut(G1=35)
    ShopRow.update(loaded_at=timestamp(timedelta(hours=25))).execute()
    with pytest.raises(CrawlsuiteError, match="Export your products again"):
        shop.file(platform)
    shop.load(*lines)
    assert "35.00" in shop.file(platform)[0]
    UnfinishedLoad.create(hub_id=1, file="ours.csv", row_count=9)
    with pytest.raises(CrawlsuiteError, match="Only part of"):
        shop.file(platform)


def test_woocommerce_gets_the_price_that_a_buyer_pays_and_keeps_a_planned_sale(shop):
    shop.load(
        WOO,
        *("1,simple,A,Axe,40,,", "2,simple,B,Bow,50,40,", "3,simple,C,Cap,50,40,"),
        "4,simple,D,Dye,50,20,2999-01-01",
    )
    shop.load("sku,name,price", "E,Elm,9", "auto-0123456789,Fir,9")
    shop.undercut(A=30, B=45, C=55, D=48, E=8, **{"auto-0123456789": 8})
    assert shop.file("woocommerce") == [
        *("1,A,30.00,", "2,B,50.00,45.00", "3,C,55.00,", "4,D,48.00,20.00", ",E,8.00,")
    ]
    assert "Left out 1" in shop.notes


def test_with_no_sale_woocommerce_gets_no_column_that_would_end_one(shop):
    shop.load(WOO, "1,simple,A,Axe,40,,")
    shop.undercut(A=30)
    assert shop.file("woocommerce") == ["1,A,30.00"]
    assert shop.titles == ["ID", "SKU", "Regular price"]


UNTIDY = [
    ["cafe\u0301", "Cafe\u0301\xa0noir", "Poids\xa0net", "2\xa0kg", "A\xa01", "40", "active"],
    ["cafe\u0301", "", "", " 5 kg ", "B", "41", ""],
    ["cafe\u0301", "", "", "'+1\xa0kg", "C", "42", ""],
]


@pytest.mark.parametrize("is_workbook", [False, True])
def test_shopify_gets_its_cells_back_exactly_as_it_wrote_them(shop, is_workbook):
    if is_workbook:
        book = Workbook()
        for row in SHOPIFY.split(","), *UNTIDY:
            book.active.append(row)
        book.save(shop.folder / "ours.xlsx")
        load_benchmarks(shop.folder / "ours.xlsx")
    else:
        shop.load(SHOPIFY, *map(",".join, UNTIDY))
    offer(Benchmark.get(sku="A 1"), "a", 35, 2, "kg")
    product = ",".join(UNTIDY[0][:3])
    assert shop.file("shopify") == [
        f"{product},{row[3]},,,,,{row[4]},{price}.00,active"
        for row, price in zip(UNTIDY, (35, 41, 42), strict=True)
    ]


def test_variants_that_differ_only_in_a_space_do_not_share_a_new_price(shop):
    shop.load(SHOPIFY, "hat,Hat,Shade,Sky blue,A,40,active", "hat,,,Sky\xa0blue,B,50,")
    shop.undercut(A=35)
    with pytest.raises(CrawlsuiteError, match="read the same"):
        shop.file("shopify")


def test_woocommerce_gets_its_skus_back_exactly_as_it_wrote_them(shop):
    shop.load(WOO, "1,simple,A\xa01,Axe,40,,", "2,simple,'-B,Bow,40,,")
    shop.undercut(**{"A 1": 30, "-B": 30})
    assert shop.file("woocommerce") == ["1,A\xa01,30.00", "2,'-B,30.00"]

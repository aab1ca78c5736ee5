import pytest
from openpyxl import Workbook

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.tables import readings_of
from crawlsuite.loading.load import load_benchmarks


@pytest.mark.parametrize(
    ("title", "field"),
    [
        *((title, None) for title in ("№", "#", "", "No.", "Number", "№ п/п", "ID")),
        *((title, None) for title in ("Quantity", "Кол-во", "Units in stock", "Weight (gross)")),
        *((title, None) for title in ("Price (old)", "Цена, опт", "Variant Grams")),
        *((title, "sku") for title in ("Item #", "Item No.", "SKU #", "Product code")),
        *((title, "cost") for title in ("Cost per item", "Price (cost)", "Цена (закупочная)")),
        ("Price (gross)", "price"),
    ],
)
def test_what_a_title_means(file, title, field):
    summary = load_benchmarks(file(f"{title};name\n7;Tea"))
    assert summary.columns == {"name": "name"} | ({field: title} if field else {})


def test_a_row_inserted_in_a_numbered_list_renames_nothing(file, work):
    load_benchmarks(file("№;name\n1;Mate"), columns={"sku": "№"})
    summary = load_benchmarks(file("№;name\n1;Assam\n2;Mate"))
    assert (summary.added, summary.unchanged) == (1, 1)
    assert work.column("SELECT name FROM benchmarks ORDER BY id") == ["Mate", "Assam"]


def test_a_size_column_gives_only_pack_sizes(file, work):
    load_benchmarks(file("name,size,unit\nShirt,XL,\nShoe,42,pcs\nTea,100,g\nOil,250 ml,"))
    assert work.column("SELECT amount FROM benchmarks") == [1, 1, 100, 250]


def test_the_user_chooses_columns(file, work):
    path = file("Ware,code,price,sale price,Web price,Qty,unit\nTea,X,1,0.5,2,250,g")
    choices = "name=Ware", "price=web  PRICE", "cost=price", "amount=Qty", "sku="
    output = work.run("load", "benchmarks", path, *(f"--column={choice}" for choice in choices))
    assert "name='Ware', price='Web price', cost='price', amount='Qty', units='unit'" in output
    assert work.sql("SELECT substr(sku, 1, 4), price, amount FROM benchmarks") == [("auto", 2, 250)]
    assert "The fields: sku" in work.run("load", "benchmarks", path, "--column=prise=x", status=2)
    with pytest.raises(CrawlsuiteError, match="no column titled 'Net', only: Ware, code"):
        load_benchmarks(path, columns={"name": "Ware", "price": "Net"})


def test_a_formula_error_loses_a_row_only_where_it_matters(file, work):
    workbook = Workbook()
    workbook.active["B3"] = "Our prices"
    for row in [
        ["name", "price", "cost", "brand", "amount", "units"],
        ["Tea", 5, "#N/A", "#REF!", "#N/A", "kg"],
        ["Mate", "#DIV/0!"],
    ]:
        workbook.active.append(["", *row])
    workbook.save(work.folder / "p.xlsx")
    summary = load_benchmarks(work.folder / "p.xlsx")
    assert summary.problems == ["row 6: price is the formula error #DIV/0!"]
    assert "Rows loaded without their cost, whose formula gave none: 1." in summary.notes
    assert work.sql("SELECT name, price, units FROM benchmarks") == [("Tea", 5, "pcs")]


def test_a_stray_cell_in_the_far_corner_costs_no_memory(tmp_path):
    workbook = Workbook()
    workbook.active["A1"], workbook.active["XFD1000000"] = "name", "x"
    workbook.save(tmp_path / "p.xlsx")
    assert list(readings_of(tmp_path / "p.xlsx")[0].top(1)) == [(1, ["name"])]

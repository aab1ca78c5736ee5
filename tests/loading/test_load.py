import random

import pytest
import xlsxwriter
from openpyxl import Workbook

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.load import load_benchmarks
from crawlsuite.loading.numbers import read_number
from crawlsuite.storage.database import db, open_database

HEADER = "sku,name,category,units,price,amount,description\n"
CLEAN = HEADER + '007,"Ассам, лист",Чай,г,1250.5,100,\n'
ASSAM = ("007", "Ассам, лист", "Чай", "г", 1250.5, 100, "-")
STORED = f"SELECT {HEADER} FROM benchmarks ORDER BY id"


@pytest.fixture
def load(work):
    def load(content, **options):
        path = work.folder / "prices.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_benchmarks(path, **options)

    open_database(str(work.database))
    yield load
    db.close()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("1250.5", "1.2505E+03").replace(" ", "\xa0").replace("Чай", "Чай\0"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Price list\n\n" + CLEAN + ",,,\n" + CLEAN,
        "Цена, руб.;Артикул;НАЗВАНИЕ;Категория;Вес;Ед. изм.\n1 250,50 ₽;007;Ассам, лист;Чай;100;г",
        CLEAN.replace(",", "\t").replace("Ассам\t", "Ассам,"),
    ],
)
def test_files_as_people_save_them(load, work, content):
    assert load(content).problems == []
    assert work.sql(STORED) == [ASSAM]


def test_xlsx_keeps_leading_zeros_and_skips_a_cover_sheet(load, work):
    workbook = Workbook()
    workbook.active.append(["Price list"])
    sheet = workbook.create_sheet()
    sheet.append(HEADER.strip().split(","))
    sheet.append([7, *ASSAM[1:]])
    sheet["A2"].number_format = "000"
    workbook.save(work.folder / "prices.xlsx")
    load_benchmarks(work.folder / "prices.xlsx")
    assert work.sql(STORED) == [ASSAM]


def test_a_formula_with_no_saved_value_skips_its_row(load, work):
    rows = [["name", "price", "margin"], ["Ува", "=2*60", ""], ["Ассам", 0, "=B3/2"]]
    blank = Workbook()
    with xlsxwriter.Workbook(work.folder / "zero.xlsx") as zero:
        sheet = zero.add_worksheet()
        for number, row in enumerate(rows):
            blank.active.append(row)
            sheet.write_row(number, 0, row)
        sheet.write(3, 0, "Пуэр")
        sheet.write_formula(3, 1, "=2*70", value=140)
    blank.save(work.folder / "blank.xlsx")
    for name in ("blank.xlsx", "zero.xlsx"):
        [problem] = load_benchmarks(work.folder / name).problems
        assert problem.startswith("row 2: price is a formula with no saved value")
    assert work.sql("SELECT name, price FROM benchmarks") == [("Ассам", 0), ("Пуэр", 140)]


def test_it_updates_by_sku_within_a_hub_and_keeps_other_columns(load, work):
    load(CLEAN)
    assert load(CLEAN).unchanged == 1
    assert load(CLEAN, hub_id=2).added == 1
    summary = load("sku,name,price,colour\n007,Ассам,900,red")
    assert (summary.changed, summary.unused_columns) == (1, ["colour"])
    assert work.sql(STORED) == [("007", "Ассам", "Чай", "г", 900, 100, "-"), ASSAM]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("8, ,,г,1,1,", "name is empty"),
        ("#REF!,Tea,,г,1,1,", "sku is the formula error #REF!"),
        ("8,Tea,,г,nan,1,", "price 'nan' is not a number"),
        ("8,Tea,,г,-1,1,", "price '-1' must be 0 or more"),
        ("8,Tea,,г,1.250,1,", "price '1.250' is ambiguous: write 1250 or 1.2500"),
        ("8,Tea,,г,1,0,", "amount '0' must be more than 0"),
        ("8,Tea,,г,1,50,100,Good", "it has more cells than the header"),
        ("007,Tea,,г,1,1,", "sku '007' is already used in row 2"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_loads(load, work, row, cause):
    [problem] = load(CLEAN + row).problems
    assert problem.startswith(f"row 3: {cause}")
    assert work.sql(STORED) == [ASSAM]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1251"), "--encoding"),
        ("sku,price\n1,2", "no column for name"),
        ("sku,name,price,цена\n1,Tea,1,2", "two columns for price"),
        (HEADER, "no rows"),
        (CLEAN + '8,Tea,,г,1,1,"Good\n9,Tea,,г,1,1,\n', "row 3: a quotation mark is never closed"),
        (b"PK\3\4broken", "not a readable XLSX"),
    ],
)
def test_a_bad_file_loads_nothing(load, work, content, cause):
    with pytest.raises(CrawlsuiteError, match=cause):
        load(content)
    assert work.sql(STORED) == []


def test_numbers_read_the_same_in_any_style():
    rng = random.Random(1)
    for _ in range(500):
        value = rng.randrange(10 ** rng.randint(1, 10)) / 100
        group, point = rng.choice([",.", ".,", " ,", "\xa0.", "'.", ("", ",")])
        assert read_number(f"{value:,.2f}".translate({44: group, 46: point})) == value


def test_the_command_exits_1_when_it_skips_a_row(work):
    (work.folder / "p.csv").write_bytes((CLEAN + "8,,,,1,,").encode("cp1251"))
    output = work.run("load", "benchmarks", "p.csv", "--encoding", "cp1251", status=1)
    assert "p.csv, row 3: name is empty" in output
    assert work.sql(STORED) == [ASSAM]
    assert " crawlsuite load benchmarks prices.xlsx\n" in work.run("load", "--help")


@pytest.mark.parametrize("price", ["12,50 zł", "CHF 12.50", "$12.5", "Rs.12.50", "12.50р."])
def test_a_price_list_takes_the_currencies_that_a_crawl_does(price):
    assert read_number(price) == 12.5


def test_a_missing_price_column_is_named(load, work):
    assert "No column is titled price" in str(load("Item No.,name,prise\n7,Tea,5"))
    assert work.column("SELECT sku FROM benchmarks") == ["7"]

import csv
import json
import tracemalloc
from dataclasses import asdict

import pytest
from openpyxl import load_workbook

from crawlsuite.directory.queries import AttorneyRow, Sighting
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.items import Attorney, Product
from crawlsuite.loading.load import load_benchmarks
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.reports import workbook
from crawlsuite.reports.export import WRITERS, write_export
from crawlsuite.reports.queries import exports
from crawlsuite.reports.queries.attorneys import attorneys as export_attorneys
from crawlsuite.reports.queries.exports import Export
from crawlsuite.runs.account import Account
from crawlsuite.runs.queries import finish_run, start_run
from crawlsuite.shops.queries.stores import open_store
from crawlsuite.storage.database import db, open_database
from tests.shops.offline import store_pages


@pytest.fixture
def folder(work):
    open_database(str(work.database))
    yield work.folder
    db.close()


@pytest.fixture
def attorneys(folder):
    AttorneyRow.create(uuid="a", name="=Zoë", zip_code="02110", languages="Thai ; Urdu")
    AttorneyRow.create(uuid="b", name="Bo")
    for uuid, city, area in [
        ("a", "Los Angeles, CA", "family-law"),
        ("a", "Chicago, IL", "estate-planning-and-probate"),
        ("b", "Los Angeles, CA", "estate-planning-and-probate"),
    ]:
        Sighting.create(uuid=uuid, city=city, area=area)


def records(export):
    return [dict(zip(export.columns, row, strict=True)) for row in export.rows]


def test_command(work, attorneys):
    work.run("export", "attorneys", "-o", "a.json", "--city=los angeles ca", "--area=Family Law")
    expected = Attorney("a", "=Zoë", zip_code="02110", languages=["Thai", "Urdu"])
    assert work.feed("a.json") == [asdict(expected) | {"last_seen_at": None, "unlisted_at": None}]


def test_filters(attorneys):
    area = "Estate Planning & Probate"
    assert [row[0] for row in export_attorneys("Los Angeles, CA", area).rows] == ["b"]
    assert [row[0] for row in export_attorneys(area=area).rows] == ["a", "b"]
    with pytest.raises(CrawlsuiteError, match="nearest: family-law"):
        export_attorneys(area="famly")


def test_text_stays_text(folder, attorneys):
    write_export(export_attorneys(), folder / "a.csv")
    text = (folder / "a.csv").read_text("utf-8")
    row = next(csv.DictReader(text.splitlines()))
    assert (row["\ufeffuuid"], row["name"], row["languages"]) == ("a", "'=Zoë", "Thai ; Urdu")
    write_export(export_attorneys(), folder / "a.xlsx")
    cells = [cell for cell in load_workbook(folder / "a.xlsx").active[2] if cell.value]
    assert [cell.value for cell in cells] == ["a", "=Zoë", "02110", "Thai ; Urdu"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_products_and_runs(folder):
    images = ["https://two.example/x.jpg", "https://two.example/y.jpg"]
    for name in ("one", "two"):
        item = Product(f"http://{name}.test/p", name, price=2.5, images=images)
        store_pages(open_store(name, item.url).id, item)
    [row] = records(exports.products("TWO"))
    assert (row["store"], row["price"], row["images"]) == ("two", 2.5, images)
    account = Account(problems={"blocked": []})
    account.pages["fetched"] = 3
    finish_run(start_run("store", "one"), "incomplete", json.dumps(account.as_record()))
    start_run("store", "two")
    found = [(run["pages_fetched"], run["problems"]) for run in records(exports.runs())]
    assert found == [(3, ["blocked"]), (None, [])]


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_benchmarks_load_back_unchanged(folder, name):
    texts = ["007", "=1+1", "'=x", 'Чай, "а";\nб', "{=A1}", "<r>x</r>", "1e5"]
    prices = [1.125, 0.125, 1250.5, 0, 999.999, 1e-7, 100]
    rows = [{"sku": t, "name": t, "price": p} for t, p in zip(texts, prices, strict=True)]
    save_benchmarks(1, rows)
    save_benchmarks(2, [{"sku": "007", "name": "another hub's", "price": 1}])
    write_export(exports.benchmarks(), folder / name)
    summary = load_benchmarks(folder / name)
    assert (summary.unchanged, summary.added, summary.changed, summary.problems) == (7, 0, 0, [])


def test_excel_limits_are_told(folder, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    rows = [["a\x0bb"], ["🍵" * 20_000], ["c"]]
    count, (spaced, cut, sheets) = write_export(Export(["text"], rows), folder / "x.xlsx")
    assert count == 3
    assert "text of record 1" in spaced
    assert "text of record 2" in cut
    assert "2 sheets" in sheets
    values = [[row[0] for row in sheet.values] for sheet in load_workbook(folder / "x.xlsx")]
    assert values == [["text", "a b", "🍵" * 16_383 + "…"], ["text", "c"]]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_failure_leaves_the_old_file(folder, suffix):
    def rows():
        yield ["new"]
        raise OSError("disk full")

    path = folder / f"old{suffix}"
    path.write_text("old")
    with pytest.raises(CrawlsuiteError, match="disk full"):
        write_export(Export(["text"], rows()), path)
    assert path.read_text() == "old"
    assert not list(folder.glob(".export-*"))


@pytest.mark.parametrize("suffix", WRITERS)
def test_memory_stays_level(folder, suffix):
    write_export(Export(["text"], []), folder / f"x{suffix}")  # Imports are not counted.
    tracemalloc.start()
    write_export(Export(["text"], ([f"{i:9999}"] for i in range(1000))), folder / f"x{suffix}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_the_database_is_not_overwritten(work, folder):
    (folder / "link.csv").symlink_to(work.database)
    with pytest.raises(CrawlsuiteError, match="is the database"):
        write_export(exports.runs(), folder / "link.csv")


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("teas -o x.csv", 2, "Say what to export"),
        ("runs -o x.xls", 2, "ends in one of"),
        ("runs -o x.csv --store a", 2, "does not apply"),
        ("runs -o x.csv", 1, "There is no database"),
    ],
)
def test_refusals_create_nothing(work, call, status, message):
    assert message in work.run("export", *call.split(), status=status)
    assert {path.suffix for path in work.folder.iterdir()} == {".log"}

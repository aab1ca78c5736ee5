"""What a load has left half done says so wherever it is shown."""

from functools import partial

import pytest
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.queries.status import current_status
from crawlsuite.jobs.store_list import list_stores
from crawlsuite.loading.load import load_benchmarks, load_products
from crawlsuite.loading.queries.unfinished import unfinished_loads
from crawlsuite.reports import price_exports
from crawlsuite.reports.page.data import Figures
from crawlsuite.reports.queries import exports
from crawlsuite.reports.queries.currencies import first_currencies
from crawlsuite.storage.database import db, open_database
from tests.conftest import crash

LONG = "sku,name,price\n" + "".join(f"T{n},Tea {n},5\n" for n in range(1500))
load_rival = partial(load_products, store="rival")


@pytest.fixture
def cut_short(between_turns):
    def run(load, path, **options):
        between_turns(crash)
        with pytest.raises(KeyboardInterrupt):
            load(path, **options)
        between_turns(lambda work: None)

    return run


@pytest.mark.parametrize(
    ("load", "export", "owner"),
    [
        (load_benchmarks, exports.benchmarks, "your price list"),
        (load_rival, exports.products, "rival"),
    ],
)
def test_a_load_that_is_cut_short_is_named_until_it_is_done_again(
    file, cut_short, load, export, owner
):
    path = file(LONG)
    cut_short(load, path)
    assert len(list(export().rows)) == 1000
    [warning] = export().notes
    assert warning.startswith(f"Only part of f.csv is loaded into {owner}")
    assert price_exports.prices().notes == price_exports.suggestions().notes == [warning]
    assert Figures(1, Settings()).heading()["warnings"] == [warning]
    assert current_status()["unfinished_loads"] == [warning]
    assert [store["trouble"] for store in list_stores()] == [warning] * (owner == "rival")

    (correction := path.with_name("one.csv")).write_text("sku,name,price\nT1,Tea 1,6")
    load(correction)
    assert export().notes == [warning]
    load(path.rename(path.with_name("next-day.csv")))
    assert (len(list(export().rows)), unfinished_loads()) == (1500, [])


def test_a_refused_file_leaves_no_warning(file):
    load_benchmarks(file("name,price\nTea,€5"))
    with pytest.raises(CrawlsuiteError):
        load_benchmarks(file("name,price\nTea,£5"))
    assert unfinished_loads() == []


def test_on_postgresql(postgres, work, cut_short):
    open_database(work.env["APP_DATABASE_URL"])
    (path := work.folder / "f.csv").write_text(LONG.replace(",5", ",5 €"))
    for load in load_rival, load_benchmarks:
        cut_short(load, path)
    assert len(price_exports.prices().notes) == 2
    for load in load_rival, load_benchmarks:
        load(path)
    assert unfinished_loads() == []
    assert first_currencies(1) == {"EUR"}
    db.close()

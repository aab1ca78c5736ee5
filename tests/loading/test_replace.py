import pytest

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.items import Product
from crawlsuite.loading.load import load_benchmarks, load_products
from crawlsuite.loading.queries import uploads
from crawlsuite.matching.queries.verdicts import learn_from_hub, verdicts
from crawlsuite.shops.queries.stores import open_store
from tests.shops.offline import store_pages

FIRST = "sku,name,price\n1,Assam,5\n2,Mate,6\n"
ALL = FIRST + "3,Sencha,7\n"


@pytest.fixture(autouse=True)
def matched(file, work, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH", 2)
    load_benchmarks(file(ALL))
    load_products(file(ALL), "rival")
    for n in (1, 2, 3):
        work.sql(f"INSERT INTO product_benchmark VALUES ({n}, {n}, 0.9)")
        work.sql(f"INSERT INTO crawlsuite_pairs VALUES ({n}, {n}, {n}, {n}, 1, 'match', 0.9, NULL)")


@pytest.mark.parametrize("table", ["benchmarks", "products"])
def test_a_row_goes_with_its_matches_and_returns_unrejected(file, work, table):
    load, owner = (load_benchmarks, 1) if table == "benchmarks" else (load_products, "rival")
    assert load(file(FIRST), owner).removed is None
    summary = str(load(file(FIRST), owner, replace=True))
    assert "2 unchanged, 1 removed" in summary
    assert "no longer has them: Sencha." in summary
    for left in (table, "product_benchmark", f"crawlsuite_{table[:-1]}_details"):
        assert work.column(f"SELECT count(*) FROM {left}") == [2]
    assert load(file(ALL), owner).added == 1
    learn_from_hub(1)
    assert verdicts(1) == {}


def test_a_removed_product_is_gone_in_the_history(file, work):
    load_products(file(FIRST), "rival", replace=True)
    assert work.sql("SELECT event, key FROM crawlsuite_prices ORDER BY id")[-1] == ("gone", "3")
    assert work.sql("SELECT key, benchmark_id FROM crawlsuite_former_matches") == [("3", 3)]
    assert work.column("SELECT num_products FROM crawlers") == [2]


@pytest.mark.parametrize("row", ["3,Sencha,seven", "2,Other,1"])
def test_a_skipped_row_stops_all_removal(file, work, row):
    assert "Nothing was removed" in str(load_benchmarks(file(FIRST + row), replace=True))
    assert work.column("SELECT count(*) FROM benchmarks") == [3]


@pytest.mark.parametrize("text", ["", "sku,name\n", "name\nTotal", "sku,name\n9,Spanner"])
def test_an_empty_or_wrong_file_changes_nothing(file, work, text):
    with pytest.raises(CrawlsuiteError):
        load_benchmarks(file(text), replace=True)
    assert work.column("SELECT count(*) FROM benchmarks") == [3]


def test_crawled_rows_and_other_owners_stay(file, work):
    store = open_store("tea", "https://tea.example").id
    store_pages(store, Product(url="https://tea.example/a", name="A", sku="a", price=1))
    load_products(file(ALL), "tea")
    load_benchmarks(file(ALL), 2)
    assert load_products(file(FIRST), "tea", replace=True).removed == 1
    assert load_benchmarks(file(FIRST), 2, replace=True).removed == 1
    assert work.column("SELECT sku FROM products ORDER BY id") == list("123a12")
    assert work.column("SELECT sku FROM benchmarks ORDER BY id") == list("12312")


def test_a_store_name_that_two_hubs_use_needs_the_hub(file, work):
    load_products(file(ALL), "rival", 2)
    with pytest.raises(CrawlsuiteError, match=r"in hubs 1, 2\. Give --hub"):
        load_products(file(FIRST), "rival", replace=True)
    assert work.column("SELECT count(*) FROM products") == [6]

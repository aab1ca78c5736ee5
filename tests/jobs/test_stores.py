import json

import pytest
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from crawlsuite.items import Product
from crawlsuite.jobs import stores
from crawlsuite.jobs.health import store_health
from crawlsuite.jobs.refresh import plan
from crawlsuite.jobs.store_list import list_stores
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.source import Source
from crawlsuite.matching.queries.embeddings import Embedded, save_vectors
from crawlsuite.runs.account import Account, Hold
from crawlsuite.runs.queries import finish_run, save_checkpoints, start_run
from crawlsuite.shops.queries.stores import open_store, stores_of
from crawlsuite.storage.database import Busy, lock
from crawlsuite.storage.locks import store_lock
from crawlsuite.storage.models import Benchmark, Match, PriceEvent, ProductRow
from tests.shops.conftest import database  # noqa: F401
from tests.shops.offline import store_pages

pytestmark = pytest.mark.usefixtures("database")

SETTINGS = Settings({"SPIDER_MODULES": ["spiders"]})
SHOP = "https://tea.example"


def crawled(name, status="complete", hub=1, **account):
    store = open_store(name, f"https://{name}.example", hub)
    url = f"{store.url}/sencha"
    store_pages(store.id, Product(url=url, name="Sencha", price=5, images=[f"{url}.jpg"]))
    finish_run(start_run("store", store_lock(name, hub)), status, json.dumps(account))
    return store


def planned(is_full=False):
    crawls = plan(stores_of(None), stores.built_in_stores(SETTINGS), is_full, print)
    return {crawl.name: crawl for crawl in crawls.values()}


def test_a_shop_is_added_once_in_each_hub():
    store = stores.add_shop(SETTINGS, "tea.example")
    assert stores.add_shop(SETTINGS, "http://WWW.tea.example/green/", "other") == store
    assert stores.add_shop(SETTINGS, SHOP, hub_id=2) != store
    assert [row["url"] for row in list_stores()] == [f"{SHOP}/"] * 2
    with pytest.raises(UsageError, match="hubs 1, 2"):
        stores.get_store("tea.example")


def test_pages_add_up_and_stay_until_the_whole_shop_is_added():
    stores.add_pages(SETTINGS, [f"{SHOP}/a", "https://pens.example/a"])
    stores.add_pages(SETTINGS, [f"{SHOP}/a?utm_source=x", f"{SHOP}/b"])
    assert json.loads(planned()["tea.example"].arguments["urls"]) == [f"{SHOP}/a", f"{SHOP}/b"]
    stores.add_shop(SETTINGS, SHOP)
    assert planned()["tea.example"].arguments == {"hub": "1", "quick": "1", "store": "tea.example"}
    assert "quick" not in planned(is_full=True)["pens.example"].arguments


def test_a_refused_call_adds_nothing():
    stores.add_shop(SETTINGS, SHOP, "tea")
    with pytest.raises(UsageError, match="belongs to"):
        stores.add_shop(SETTINGS, "https://pens.example", "Tea")
    with pytest.raises(UsageError, match="not an address"):
        stores.add_pages(SETTINGS, ["https://pens.example/a", "ftp://pens.example/b"])
    assert len(list_stores()) == 1


def test_a_refresh_reads_no_more_than_was_ever_asked_for():
    crawled("whole", arguments=["url"])
    crawled("some", arguments=["urls"])
    crawled("old-whole", pages={"fetched": 4})
    crawled("old-some", pages={"fetched": 2})
    stores.pause_store(crawled("paused", arguments=["url"]))
    open_store("gutenberg", "https://seeded.example")
    save_products("loaded", 1, [{"sku": "1", "name": "Tea", "price": 1, "url": f"{SHOP}/1"}])
    assert {name: crawl.arguments.get("urls") for name, crawl in planned().items()} == {
        "whole": None,
        "some": '["https://some.example/sencha"]',
        "old-whole": None,
        "old-some": '["https://old-some.example/sencha"]',
    }


def test_a_shop_that_the_first_release_crawled_whole_stays_whole_after_its_range_has_changed():
    store = crawled("tea", pages={"fetched": 4})
    store_pages(store.id, *(Product(f"{SHOP}/{n}", f"Tea {n}", price=5) for n in range(5)))
    PriceEvent.update(seen_at="2999-01-01 00:00:00").where(PriceEvent.id > 1).execute()
    assert str(stores.coverage_of(store)) == "whole shop"


def test_a_built_in_store_keeps_its_spider_under_any_name():
    spider = stores.built_in_stores(SETTINGS)["rusteaco"]
    stores.rename_store(stores.add_shop(SETTINGS, spider.home, "Rival"), "Joe's")
    assert planned()["Joe's"].spider is spider


def test_a_loaded_store_can_be_given_its_shop():
    save_products("Joe's", 1, [{"sku": "1", "name": "Tea", "price": 1}])
    stores.add_shop(SETTINGS, SHOP, "Joe's")
    assert planned()["Joe's"].arguments["store"] == "tea.example"


def test_a_renamed_store_keeps_its_runs_and_shows_its_trouble():
    crawled("tea", arguments=[])
    stores.rename_store(crawled("tea", "failed", problems={"HTTP 500": []}), "Rival")
    [row] = list_stores()
    assert (row["name"], row["products"], row["trouble"]) == ("Rival", 1, "failed; HTTP 500")
    assert row["last_good_crawl"]


def test_a_run_of_one_page_neither_hides_trouble_nor_makes_it():
    crawled("tea", "incomplete", arguments=[], problems={"HTTP 500": []})
    crawled("tea", arguments=["urls"])
    crawled("pens", arguments=[])
    crawled("pens", "failed", arguments=["urls"])
    troubles = {row["name"]: row["trouble"] for row in list_stores()}
    assert troubles == {"tea": "incomplete; HTTP 500", "pens": None}


def test_a_hold_is_known_by_the_record_and_not_by_its_words():
    account, lookalike = Account(), "Oops. If the store is so, run again with -a accept=prices"
    account.problem(lookalike)
    account.problem("Any wording")
    account.hold("Any wording", Hold("shrink", "Half is gone."))
    store = crawled("tea", "incomplete", arguments=[], **account.as_record())
    problems = store_health(store)["whole"]["problems"]
    assert [(p["hold"], p["cause"]) for p in problems] == [
        (None, lookalike),
        ("shrink", "Half is gone."),
    ]
    assert list_stores()[0]["trouble"].endswith("-a accept=shrink")


def test_removing_leaves_the_database_as_it_was_before_the_store(database):  # noqa: F811
    def contents():
        tables = database.get_tables()
        return {t: database.execute_sql(f"SELECT * FROM {t}").fetchall() for t in tables}

    crawled("tea", hub=2)
    save_checkpoints("store tea, hub 2 abc", {"page": 1})
    before, store = contents(), crawled("tea")
    stores.pause_store(store)
    save_checkpoints("store tea abc", {"page": 1})
    save_products(
        "tea", 1, [{"sku": "1", "name": "Tea", "price": 1, "brand": "B"}], Source(currency="EUR")
    )
    texts = dict.fromkeys(("name", "sku", "category", "units", "description"), "x")
    ours = Benchmark.create(hub_id=1, price=1, amount=1, num_products=1, **texts)
    theirs = ProductRow.select().where(ProductRow.crawler_id == store.id).first()
    Match.create(benchmark_id=ours.id, product_id=theirs.id, distance=1)
    save_vectors(ProductRow, [Embedded(theirs.id, theirs.name, b"1234", "digest")])
    with lock("store tea"), pytest.raises(Busy):
        stores.remove_store(store)
    stores.remove_store(store)
    assert Benchmark.get().num_products == 0
    assert contents() | {"benchmarks": []} == before

import csv
import signal
from dataclasses import asdict

import pytest

from crawlsuite.demo.shops import NAMES
from tests.conftest import PATIENTLY, halfway


def by_offer(items):
    """A product that two addresses lead to may be fetched at either."""
    items = [item | {"url": item["url"].rstrip("/").rpartition("/")[2]} for item in items]
    return sorted(items, key=lambda item: item["url"])


@pytest.mark.parametrize("name", NAMES)
def test_each_store_is_read_whole_and_each_page_once(work, new_store, name):
    store = new_store(name)
    output = store.crawl("-O", "feed.json")
    expected = store.shop.expected(store.address)
    assert by_offer(work.feed("feed.json")) == by_offer(map(asdict, expected))
    assert max(store.shop.hits.values()) == 1
    assert sorted(work.sql("SELECT name, price FROM products")) == sorted(
        (item.name, item.price) for item in expected
    )
    assert work.sql("SELECT selector, processing, num_products FROM crawlers") == [
        (name, 0, len(expected))
    ]
    assert work.column("SELECT count(*) FROM product_images") == [len(expected)]
    assert work.column("SELECT count(*) FROM products WHERE trim(sku) = ''") == [0]
    assert "1 dropped (no readable price: 1)" in output


def test_the_sitemap_stands_in_for_forbidden_pagination(work, new_store):
    store = new_store("teanadin", forbid_pagination=True)
    assert "the sitemap was used" in store.crawl()
    assert len(store.rows()) == len(store.shop.expected(store.address))
    assert not [path for path in store.shop.hits if "PAGEN" in path]
    store.shop.faults["/sitemap.xml"] = 404
    assert "/sitemap.xml" in store.crawl(status=1)
    assert len(store.rows()) == len(store.shop.expected(store.address))


def test_urls_fetches_a_page_once_for_all_its_variants(work, new_store):
    store = new_store("rusteaco")
    store.crawl()
    before = store.rows()
    urls = work.column("SELECT url FROM products WHERE url LIKE '%#%' ORDER BY url LIMIT 2")
    (work.folder / "urls.txt").write_text("\n".join(urls))
    store.crawl(urls="urls.txt")
    page = urls[0].removeprefix(store.address).partition("#")[0]
    assert store.shop.hits == {"/robots.txt": 1, page: 1}
    assert store.rows() == before


def test_a_trial_stops_early_and_removes_nothing(work, store):
    before = store.rows()
    del store.shop.products[:3]
    store.crawl("-O", "feed.json", max_results=5)
    assert len(work.feed("feed.json")) == 5
    assert store.shop.hits.total() < 35
    assert store.rows() == before
    assert work.last_run()["status"] == "trial"


def test_the_stored_address_is_used_without_base_url(work, store):
    store.shop.hits.clear()
    assert work.column("SELECT url FROM crawlers") == [f"{store.address}/"]
    work.run("crawl", store.name, max_results=1)
    assert store.shop.hits["/"] == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_crawl_resumes(work, new_store, stop):
    store = new_store(wrap=halfway, size=200)
    process = store.start(*PATIENTLY)
    work.wait_for(lambda: store.site.is_holding and len(store.rows()) > 90)
    process.send_signal(stop)
    if stop == signal.SIGKILL:
        process.wait()
    else:
        work.wait_until_stopping()
    store.site.is_open = True
    work.finish(process, -stop if stop == signal.SIGKILL else 1)
    stored = {url.removeprefix(store.address) for _, url, *_ in store.rows()}
    assert "Resuming" in store.crawl("-O", "feed.json")
    assert len(stored & store.shop.hits.keys()) <= 5
    expected = store.shop.expected(store.address)
    assert by_offer(work.feed("feed.json")) == by_offer(map(asdict, expected))
    assert work.column("SELECT status FROM crawlsuite_runs ORDER BY id") == [
        "interrupted",
        "complete",
    ]
    assert work.column("SELECT processing FROM crawlers") == [0]
    assert work.column("SELECT count(*) FROM crawlsuite_checkpoints") == [0]


@pytest.mark.parametrize("reason", ["force", "a day has passed"])
def test_a_crawl_starts_over(work, store, reason):
    store.crawl("-s", "CLOSESPIDER_ITEMCOUNT=5", status=1)
    assert work.column("SELECT count(*) FROM crawlsuite_checkpoints") != [0]
    if reason != "force":
        work.sql("UPDATE crawlsuite_checkpoints SET saved_at = datetime('now', '-25 hours')")
    assert "Resuming" not in store.crawl(force=int(reason == "force"))


def test_two_runs_of_a_store_stay_apart(work, new_store):
    store = new_store("teanadin", wrap=halfway)
    first = store.start(*PATIENTLY)
    work.wait_for(lambda: store.shop.hits)
    assert "Another run is working on store teanadin" in store.crawl(status=1)
    assert first.poll() is None
    assert work.column("SELECT processing FROM crawlers") == [1]


def test_a_formula_stays_text_in_a_csv_feed(work, new_store):
    store = new_store(size=3)
    store.shop.products[0].name = "=1+1"
    store.crawl("-O", "feed.csv")
    with (work.folder / "feed.csv").open(encoding="utf-8-sig") as feed:
        assert "'=1+1" in [row["name"] for row in csv.DictReader(feed)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gutenburg"], "Try: gutenberg"),
        (["gutenberg", "--force"], "no option --force"),
        (["gutenberg", "force=1"], "-a force=1"),
        (["gutenberg", "-L", "loud"], "log level must be"),
        (["gutenberg", "-s", "BROWSERS=many"], "BROWSERS must be"),
        (["gutenberg", "-s", "DOWNLOAD_DELAY=1s"], "DOWNLOAD_DELAY must be a number"),
        (["gutenberg", "-s", "ROBOTSTXT_OBEY=maybe"], "must be True or False"),
        (["gutenberg", "-s", "APP_CURRENCY=dollars"], "a code such as USD"),
        (["gutenberg", "-O", "/dev/null/tea.csv"], "Cannot write"),
        (["gutenberg", "--logfile", "."], "Cannot write"),
        (["gutenberg", "Angeles"], "quote a value"),
        (["gutenberg", "-O", "tea.xlsx"], "export WHAT"),
        (["gutenberg", "-a", "max_result=1"], "It takes: urls, max_results"),
        (["gutenberg", "-a", "base_url=file:///etc"], "http:// or https://"),
    ],
)
def test_a_wrong_call_exits_2(work, words, message):
    assert message in work.run("crawl", "-a", "base_url=http://127.0.0.1:1", *words, status=2)
    assert not work.database.exists()


def test_a_wrong_call_reaches_the_log_file(work):
    work.run("crawl", "store", "--logfile", "logs/job.txt", ulr="x", status=2)
    assert "no argument 'ulr'" in (work.folder / "logs/job.txt").read_text()


def test_a_json_feed_is_not_added_to(work, new_store):
    store = new_store(size=3)
    store.crawl("-o", "feed.json")
    assert "would break its JSON" in store.crawl("-o", "feed.json", status=2)
    assert len(work.feed("feed.json")) == 3


def test_only_a_run_that_ends_well_replaces_the_output(work, store):
    (work.folder / "out.json").write_text('["earlier"]')
    store.shop.faults[store.shop.products[0].path] = 500
    assert "out.incomplete.json" in store.crawl("-O", "out.json", status=1)
    assert work.feed("out.json") == ["earlier"]
    store.shop.faults.clear()
    store.crawl("-O", "out.json")
    assert len(work.feed("out.json")) == len(work.feed("out.incomplete.json")) + 1
    assert not list(work.folder.glob("*.part"))

import asyncio
import os
import sys

import pytest
from aiohttp import web
from scrapy.exceptions import UsageError

from crawlsuite.commands.refresh import _accepted
from crawlsuite.commands.stores import _remove
from crawlsuite.demo.webshop import WebShop
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.children import Child
from crawlsuite.jobs.stores import add_pages, add_shop
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark
from tests.jobs.test_stores import SETTINGS

QUICKLY = "-s", "RETRY_TIMES=0", "-s", "BROWSERS=0"


def meeting(*shops):
    """Sites that answer only once all of them have been asked."""
    asked = set()

    def site_of(shop):
        async def site(request):
            asked.add(shop)
            while len(asked) < len(shops):
                await asyncio.sleep(0.01)
            return await shop(request)

        return site

    return map(site_of, shops)


async def broken(request):
    return web.Response(status=500)


def test_stores_are_crawled_side_by_side_and_a_failure_stops_no_other(work):
    whole, some = WebShop("shopify", 8), WebShop("links", 8)
    first, second = map(work.serve, meeting(whole, some))
    work.run("stores", "add", "--name", "whole", first)
    open_database(str(work.database))
    add_pages(SETTINGS, [second + some.products[0].path], "some")
    add_shop(SETTINGS, work.serve(broken), "down")
    add_shop(SETTINGS, work.serve(WebShop("links", 1)), "misdeclared")
    texts = dict.fromkeys(("name", "sku", "category", "units", "description"), "tea")
    Benchmark.create(hub_id=1, price=1, amount=1, **texts)
    db.close()
    (work.folder / "config/stores").mkdir(parents=True)
    (work.folder / "config/stores/misdeclared.yaml").write_text("prize: b")

    said = work.run("refresh", *QUICKLY, status=1)
    for line in (
        "whole: complete",
        "some: complete",
        "down: crawl in trouble: failed",
        "'prize' means nothing",
    ):
        assert line in said
    assert said.count("Hub 1: benchmarks 1") == 1
    counts = work.column("SELECT num_products FROM crawlers ORDER BY id")
    assert counts == [len(whole.expected()), 1, 0, 0]
    assert "down" not in work.run("refresh", "some", "--full", "-a", "accept=prices", *QUICKLY)
    assert work.last_run()["arguments"] == ["accept", "hub", "store", "urls"]


@pytest.mark.parametrize(("word", "error"), [("url=x", "takes accept"), ("accept=prices", "Name")])
def test_a_refresh_lifts_holds_only_and_only_for_stores_that_are_named(word, error):
    with pytest.raises(UsageError, match=error):
        _accepted([word], is_store_plain=False)


def test_removing_is_refused_when_nobody_can_be_asked(work, monkeypatch, capsys):

    open_database(str(work.database))
    store = add_shop(SETTINGS, "https://tea.example")
    with pytest.raises(CrawlsuiteError, match="--yes"):
        _remove(store, is_sure=False)
    assert "deletes its 0 products" in capsys.readouterr().out
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: "")
    with pytest.raises(CrawlsuiteError, match="Nothing was removed"):
        _remove(store, is_sure=False)
    monkeypatch.setattr("builtins.input", lambda question: "y")
    _remove(store, is_sure=False)
    db.close()
    assert work.sql("SELECT * FROM crawlers") == []


def test_the_bridge_refreshes_a_hub(work, hub):
    shop = WebShop("shopify", 8)
    work.run("stores", "add", work.serve(shop))
    hub.start()
    hub.send({"Refresh": 1}, {"Refresh": 7})
    ended = "SELECT status, outcome FROM crawlsuite_jobs WHERE outcome IS NOT NULL ORDER BY id"
    work.wait_for(lambda: len(work.sql(ended)) == 2)
    assert work.sql(ended) == [("done", "stores refreshed: 1"), ("failed", "Hub 7 has no stores.")]
    assert work.column("SELECT num_products FROM crawlers") == [len(shop.expected())]


def test_the_bridges_refresh_waits_for_a_crawl_of_its_hub(work, hub):
    hub.start()
    shop = hub.open_shop(is_held=True)
    work.run("stores", "add", shop.address)
    hub.send({"Crawler": {"Selector": "gutenberg"}})
    work.wait_for(lambda: work.column("SELECT processing FROM crawlers") == [1])
    hub.send({"Refresh": 1})
    work.wait_for(lambda: len(hub.jobs()) == 2)
    work.run("status")  # Time for the bridge to start it too soon.
    assert hub.jobs() == ["running", "waiting"]
    shop.gate.is_open = True
    hub.settle(2)
    assert hub.jobs() == ["done"] * 2, hub.log()


def test_an_alert_says_that_the_matching_failed_and_the_next_has_what_it_missed(work):
    shop = WebShop("shopify", 2)
    work.run("stores", "add", work.serve(shop))
    (work.folder / "ours.csv").write_text(f'name,price\n"{shop.products[0].name}",5\n')
    work.run("load", "benchmarks", "ours.csv")
    work.sql("ALTER TABLE crawlsuite_scored RENAME TO aside")
    work.sql("INSERT INTO crawlsuite_unfinished_loads VALUES (1, 1, NULL, 'all.csv', 9, '2020')")
    said = work.run("refresh", *QUICKLY, status=1)
    assert "crawl in trouble" not in said
    assert "The products of hub 1 were not matched: no such table" in said
    work.sql("ALTER TABLE aside RENAME TO crawlsuite_scored")
    said = work.run("refresh", *QUICKLY, status=1)
    assert "first crawl. It sells 1 of our products" in said
    assert "Only part of all.csv" in said


def test_what_a_users_pipeline_prints_neither_stalls_a_child_nor_passes_for_its_report(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "from crawlsuite.jobs.children import tell_parent\n"
        "def serve(options):\n"
        "    print('an item')\n"
        "    tell_parent('done')\n"
    )
    child = Child("noisy", {}, {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])})
    assert [child.read_line(), child.read_line()] == ["done", ""]
    child.stop()

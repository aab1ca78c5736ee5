import json
import signal
import sqlite3
from contextlib import closing

import pytest
import zmq

from crawlsuite.demo.hub import make_hub_database
from crawlsuite.demo.webshop import WebShop
from crawlsuite.jobs.messages import MAX_BYTES
from tests.conftest import BENCHMARKS, PATIENTLY

CRAWL = {"Crawler": {"Selector": "gutenberg"}}
FLAGS = "SELECT processing FROM crawlers UNION SELECT processing FROM benchmarks"


def test_the_hubs_four_messages_on_the_hubs_own_database(work, hub):
    make_hub_database(work.database)
    shared = "SELECT name, sql FROM sqlite_master WHERE tbl_name IN ('products', 'crawlers')"
    before = work.sql(shared)
    shop = hub.open_shop()
    work.run("load", "benchmarks", BENCHMARKS)
    work.sql("UPDATE benchmarks SET embedding = zeroblob(4096)")
    work.sql("INSERT INTO categories (hub_id, name) VALUES (1, 'Зелёный чай')")
    hub.start()
    hub.send(b"nonsense", b" " * (MAX_BYTES + 1), CRAWL)
    hub.settle(2)
    assert work.column("SELECT count(*) FROM products") == [len(shop.expected(shop.address))]
    assert work.column("SELECT DISTINCT length(embedding) FROM benchmarks") == [384 * 4]
    assert "not JSON" in hub.log()
    assert "over the limit" in hub.log()

    record = shop.products[0]
    record.name, record.price = "Чай Габа Алишань", 777
    work.sql("UPDATE benchmarks SET name = 'Габа Алишань' WHERE id = 8")
    urls = ["https://elsewhere.test/tea", shop.address + record.path, "tea"]
    hub.send({"Crawler": {"SelectorProducts": ["gutenberg", urls]}}, {"ProductCategoryMatch": 1})
    hub.settle(5)
    work.run("send", '{"Benchmark": 8}')
    hub.send({"Benchmark": 999})
    hub.settle(7)
    assert hub.jobs() == ["done"] * 6 + ["failed"]
    matched = "SELECT price FROM products JOIN product_benchmark ON id = product_id"
    assert work.column(f"{matched} WHERE benchmark_id = 8") == [777]
    assert work.column("SELECT count(category_id) FROM products") != [0]
    assert len(work.sql("SELECT * FROM products_fts WHERE name MATCH 'Алишань'")) == 1
    work.sql("INSERT INTO products_fts(products_fts, rank) VALUES ('integrity-check', 1)")
    assert work.sql(shared) == before
    assert "Skipped 2 of 3 addresses for gutenberg" in hub.log()
    assert work.column(FLAGS) == [0]
    assert json.loads(work.run("status", "--json"))["job_counts"] == {"done": 6, "failed": 1}
    assert "6 done, 1 failed" in work.run("status")

    hub.bridge.terminate()
    work.finish(hub.bridge)
    assert work.processes() == []


def test_identical_jobs_merge_and_wait_for_a_busy_store(work, hub):
    hub.start()
    shop = hub.open_shop(is_held=True)
    direct = work.start("crawl", "gutenberg", *PATIENTLY)
    work.wait_for(lambda: shop.hits)
    hub.send(*[CRAWL] * 500)
    work.wait_for(lambda: hub.jobs("messages") == [500])
    assert hub.jobs() == ["waiting"]
    shop.gate.is_open = True
    work.finish(direct)
    hub.settle(500)
    assert hub.jobs("attempts") == [1]
    assert work.column("SELECT status FROM crawlsuite_runs") == ["complete"] * 2


@pytest.mark.parametrize("victim", ["crawlsuite bridge", "own_scrapyd", "scrapyd.runner crawl"])
def test_a_job_survives_a_kill(work, hub, victim):
    hub.start()
    shop = hub.open_shop(size=60, is_held=True)
    hub.send(CRAWL)
    work.wait_for(lambda: work.column("SELECT count(*) FROM products") != [0])
    (process,) = work.processes(victim)
    process.kill()
    if victim == "crawlsuite bridge":
        hub.bridge.wait()
        work.wait_for(lambda: not work.processes())
        hub.start()
    work.wait_for(lambda: hub.jobs("attempts") == [2])
    shop.gate.is_open = True
    hub.settle(1)
    assert hub.jobs() == ["done"]
    assert work.column("SELECT count(*) FROM products") == [len(shop.expected(shop.address))]
    assert work.column(FLAGS) == [0]


def test_a_job_that_keeps_dying_is_given_up(work, hub):
    hub.start()
    hub.open_shop(is_held=True)
    hub.send(CRAWL)
    work.wait_for(lambda: work.column(FLAGS) == [1])
    work.sql("UPDATE crawlsuite_jobs SET strikes = 9")
    work.processes("scrapyd.runner crawl")[0].kill()
    hub.settle(1)
    assert "gave up" in hub.jobs("outcome")[0]
    assert work.column(FLAGS) == [0]


def test_success_comes_from_the_run_and_cancelling_leaves_nothing(work, hub):
    hub.start()
    shop = hub.open_shop(size=400, is_held=True)
    shop.faults["/"], shop.gate.is_open = 500, True
    hub.send(CRAWL)
    hub.settle(1)
    shop.faults.clear()
    shop.hits.clear()
    shop.gate.is_open = False
    hub.send(CRAWL)
    work.wait_for(lambda: work.column(FLAGS) == [1])
    work.run("cancel", 2)
    work.wait_until_stopping()
    shop.gate.is_open = True
    hub.settle(2)
    assert hub.jobs() == ["failed", "cancelled"]
    assert work.column(FLAGS) == [0]
    work.wait_for(lambda: not work.processes("scrapyd.runner"))


def test_stopping_the_bridge_keeps_its_job_for_the_next(work, hub):
    hub.start()
    shop = hub.open_shop(size=400, is_held=True)
    hub.send(CRAWL)
    work.wait_for(lambda: work.column(FLAGS) == [1])
    assert "Address already in use" in work.run("bridge", status=1)
    hub.bridge.send_signal(signal.SIGINT)
    work.wait_until_stopping()
    shop.gate.is_open = True
    work.finish(hub.bridge)
    assert (hub.jobs(), hub.jobs("strikes"), work.column(FLAGS)) == (["waiting"], [0], [0])
    assert work.processes() == []


def test_stopping_the_bridge_records_its_backlog(work, hub):
    hub.start()
    with closing(sqlite3.connect(work.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        hub.send(*({"Benchmark": n} for n in range(1, 3001)))
        hub.bridge.terminate()
    work.finish(hub.bridge)
    assert len(hub.jobs()) == 3000


def test_an_open_address_needs_curve(work):
    output = work.run("bridge", "-s", "APP_ZMQ_CRAWLERS_SUB=tcp://0.0.0.0:5550", status=1)
    assert "APP_ZMQ_CLIENT_KEYS" in output


def test_curve_lets_in_known_clients_only(work, hub):
    server, known, stranger = ([key.decode() for key in zmq.curve_keypair()] for _ in range(3))
    hub.start("-s", f"APP_ZMQ_SECRET_KEY={server[1]}", "-s", f"APP_ZMQ_CLIENT_KEYS={known[0]}")
    senders = [
        work.start(
            *("send", json.dumps({"Benchmark": number})),
            *("-s", f"APP_ZMQ_SERVER_KEY={server[0]}", "-s", f"APP_ZMQ_SECRET_KEY={secret}"),
        )
        for number, (_, secret) in enumerate([known, stranger], 1)
    ]
    work.finish(senders[0])
    work.finish(senders[1], status=1)
    work.wait_for(hub.jobs)
    assert hub.jobs("subject") == ["benchmark 1"]


def test_doctor(work):
    assert work.run("doctor").count("ok ") == 5
    wrong = {
        "BROWSER_PATH": "/no/chrome",
        "APP_EMBEDDING_MODEL": "no-model",
        "APP_DATABASE_URL": "no/app.db",
        "PROXY_URL": "socks5://me:sesame-1234@127.0.0.1:1",
        "APP_SCRAPYD_URLS": "http://me:sesame-5678@127.0.0.1:1",
    }
    work.env |= wrong
    output = work.run("doctor", status=1)
    assert output.count("FAULT") == 5
    assert all(name in output for name in wrong)
    assert "sesame" not in output


def test_an_added_shop_is_a_store_like_the_others(work, hub):
    shop = WebShop("sitemap", 10)
    work.run("crawl", "store", url=work.serve(shop), store="leafy", max_results=1)
    hub.start()
    hub.send({"Crawler": {"Selector": "leafy"}})
    hub.settle(1)
    assert set(work.sql("SELECT name, sku, price FROM products")) == shop.expected()

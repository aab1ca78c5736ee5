"""Real scrapyd nodes, and a real PostgreSQL."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import requests

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.directory import City
from crawlsuite.demo.news import News
from crawlsuite.demo.shops import Shop
from tests.conftest import BENCHMARKS, free_port

ROOT = Path(__file__).parents[2]


def test_deploy_and_schedule_each_kind_of_spider(work, hub):
    node, checkout = hub.start_scrapyd("node", settings=""), work.folder / "checkout"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "*.db*")
    shutil.copytree(ROOT, checkout, ignore=unwanted)
    config = checkout / "scrapy.cfg"
    config.write_text(config.read_text().replace("http://127.0.0.1:6800", node.url))
    # A spider that only the egg has shows that the egg is what runs.
    city = (checkout / "spiders/cities/los_angeles.py").read_text()
    (checkout / "spiders/cities/angels.py").write_text(city.replace('"los_angeles"', '"angels"'))
    subprocess.run([Path(sys.executable).with_name("scrapyd-deploy")], cwd=checkout, check=True)
    work.run("status")
    for spider, arguments in {
        "gutenberg": {"base_url": work.serve(Challenge(Shop("gutenberg", 5)))},
        "angels": {"base_url": work.serve(City(scale=0.1))},
        "articles": {"urls": f"{work.serve(News())}/plain/1"},
    }.items():
        job = {"project": "crawlsuite", "spider": spider, **arguments}
        job["setting"] = f"APP_DATABASE_URL={work.database}"
        answer = requests.post(f"{node.url}/schedule.json", job, timeout=60).json()
        assert answer["status"] == "ok", answer
    ended = "SELECT status FROM crawlsuite_runs WHERE finished_at NOT NULL"
    work.wait_for(lambda: len(work.column(ended)) == 3)
    assert work.column(ended) == ["complete"] * 3


def test_a_dead_nodes_job_resumes_on_another(work, hub, postgres):
    nodes = {node.url: node for node in map(hub.start_scrapyd, "ab")}
    hub.start("-s", f"APP_SCRAPYD_URLS={','.join(nodes)}")
    shops = [hub.open_shop(name, 60, is_held=True) for name in ("gutenberg", "101tea")]
    hub.send(*({"Crawler": {"Selector": shop.name}} for shop in shops))
    work.wait_for(lambda: work.column("SELECT count(DISTINCT crawler_id) FROM products") == [2])
    first, second = hub.jobs("node")
    assert first != second
    nodes[first].kill_all()
    work.wait_for(lambda: hub.jobs("attempts") == [2, 1])
    for shop in shops:
        shop.gate.is_open = True
    hub.settle(2)
    assert (hub.jobs(), hub.jobs("node")) == (["done"] * 2, [second] * 2)
    expected = [len(shop.expected(shop.address)) for shop in shops]
    assert (
        work.column("SELECT num_products FROM crawlers WHERE NOT processing ORDER BY id")
        == expected
    )
    logs = [path.read_text() for path in work.folder.rglob("*.log")]
    assert not any("open-sesame" in log for log in logs)


def test_every_command_works_on_postgresql(work, postgres):
    shop = Shop("gutenberg", 20)
    address = work.serve(shop)
    work.run("load", "benchmarks", BENCHMARKS)
    work.run("crawl", "gutenberg", base_url=address)
    shop.products[0].price += 1
    del shop.products[1]
    assert "1 changed, 17 unchanged, 1 gone" in work.run("crawl", "gutenberg")
    (work.folder / "names.csv").write_text("name\nЗелёный чай\n")
    city = work.serve(City(scale=0.1))
    for process in [
        work.start("crawl", "los_angeles", base_url=city),
        work.start("crawl", "articles", urls=f"{work.serve(News())}/plain/1"),
        work.start("load", "categories", "names.csv"),
        work.start("load", "products", "names.csv", "--store", "mine"),
        work.start("review", "confirm", 1, 3),
    ]:
        work.finish(process)
    work.run("categorise")
    exports = ("products", "benchmarks", "prices", "changes", "attorneys", "articles", "runs")
    commands = [("export", what, "-o", f"{what}.json") for what in exports]
    for process in [work.start(*words) for words in (*commands, ("report", "-o", "report.html"))]:
        work.finish(process)
    assert all(work.feed(f"{what}.json") for what in exports)
    assert work.column("SELECT count(*) FROM crawlsuite_pairs WHERE score = 1") == [1]
    assert len(json.loads(work.run("status", "--json"))["runs"]) == 4


def test_a_job_that_is_cancelled_in_scrapyds_queue_stays_cancelled(work, hub):
    node = hub.start_scrapyd("node", poll=600)
    hub.start("-s", f"APP_SCRAPYD_URLS={node.url}")
    hub.open_shop()
    hub.send({"Crawler": {"Selector": "gutenberg"}})
    work.wait_for(lambda: "starts on" in hub.log())
    requests.post(f"{node.url}/cancel.json", {"project": "default", "job": "1-1"}, timeout=10)
    hub.settle(1)
    assert hub.jobs() == ["cancelled"]


def test_status_says_that_a_job_waits_for_its_node(work, hub):
    node = f"127.0.0.1:{free_port()}"
    hub.start("-s", f"APP_SCRAPYD_URLS=http://user:hush-hush@{node}")
    hub.open_shop()
    hub.send({"Crawler": {"Selector": "gutenberg"}})
    work.wait_for(lambda: any(hub.jobs("outcome")))
    [job] = json.loads(work.run("status", "--json"))["jobs"]
    assert job["status"] == "waiting"
    assert node in job["outcome"]
    assert "hush-hush" not in job["outcome"]

"""The same crawls through `crawl`, scrapyd and a ZeroMQ message, small and ten times as large."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from crawlsuite.demo.directory import City
from crawlsuite.demo.news import News
from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import WebShop
from crawlsuite.jobs.nodes import OwnNode
from scripts.benchmarks.harness import Bench, crawlsuite, report
from scripts.benchmarks.jobs import Bridge, running, wait_for

Arguments = dict[str, str]


def run(bench: Bench) -> None:
    node = OwnNode(bench.folder / "scrapyd", {"SCRAPY_SETTINGS_MODULE": "crawlsuite.settings"})
    with ExitStack() as stack:
        stack.callback(node.child.stop)
        node.spiders()
        for size, spider, arguments in _jobs(stack):
            direct = bench.time(f"crawl {spider}, {size}", crawlsuite("crawl", spider, **arguments))
            folder = Path(tempfile.mkdtemp(dir=bench.folder))
            scheduled = _seconds(partial(_schedule, node, folder, spider, arguments))
            report("through scrapyd, longer by", scheduled - direct.wall, " s")
            if "base_url" not in arguments:  # A message may not set it.
                with running(folder / "bridge") as bridge:
                    time.sleep(1)  # Its matching process is still starting.
                    sent = _seconds(partial(_send, bridge, spider, arguments))
                report("through a message, longer by", sent - direct.wall, " s")


def _jobs(stack: ExitStack) -> Iterator[tuple[str, str, Arguments]]:
    news = stack.enter_context(serve(News()))
    for size in (100, 1000):
        shop, city = WebShop("sitemap", size), City(scale=size / 1000)
        city.warm()
        links = json.dumps([f"{news}/plain/{n}" for n in range(size)])
        yield f"{size} products", "store", {"url": stack.enter_context(serve(shop))}
        yield f"{city.pages} pages", "los_angeles", {"base_url": stack.enter_context(serve(city))}
        yield f"{size} links", "articles", {"urls": links}


def _schedule(node: OwnNode, folder: Path, spider: str, arguments: Arguments) -> None:
    node.schedule(spider, folder.name, {"APP_DATABASE_URL": str(folder / "app.db")}, **arguments)
    wait_for(lambda: node.state(folder.name) == "finished")
    if Bridge(folder).sql("SELECT status FROM crawlsuite_runs") != [("complete",)]:
        raise SystemExit(f"{spider} did not complete on scrapyd.")


def _send(bridge: Bridge, spider: str, arguments: Arguments) -> None:
    bridge.send({"Spider": {"name": spider, "args": arguments}})
    bridge.settle()
    if bridge.sql("SELECT status FROM crawlsuite_jobs") != [("done",)]:
        raise SystemExit(f"{spider} did not complete through the bridge.")


def _seconds(action: Callable[[], None]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started

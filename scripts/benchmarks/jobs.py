"""The bridge: intake, the delay that it adds, a warm benchmark job, and surviving kills."""

import asyncio
import json
import random
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import psutil
import zmq
from aiohttp import web

from crawlsuite.demo.server import serve
from crawlsuite.demo.shops import NAMES, Shop
from crawlsuite.matching.embedder import SMALL_MODEL
from scripts.benchmarks.harness import PEERS, Bench, crawlsuite, report
from scripts.benchmarks.matching import generate, load

BURST = 10_000
KILLS = 50
WARM_PRODUCTS = 100_000
OPEN_JOBS = "SELECT count(*) FROM crawlsuite_jobs WHERE status IN ('waiting', 'running')"
MESSAGES = "SELECT total(messages) FROM crawlsuite_jobs"
ROWS = "SELECT url, name, sku, price, amount, units, description FROM products ORDER BY sku, name"


class Bridge:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"

    def start(self) -> None:
        log = self.folder / "bridge.log"
        settings = f"APP_ZMQ_CRAWLERS_SUB={self.address}", f"APP_EMBEDDING_MODEL={SMALL_MODEL}"
        command = crawlsuite("bridge", *(word for setting in settings for word in ("-s", setting)))
        with log.open("w") as output:
            self.process = psutil.Popen(command, cwd=self.folder, stderr=output)
        wait_for(lambda: "Listening" in log.read_text())

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "app.db", timeout=30)) as db, db:
            return db.execute(statement, values).fetchall()

    def add_store(self, name: str, address: str) -> None:
        add = "INSERT INTO crawlers (hub_id, name, url, selector) VALUES (1, ?, ?, ?)"
        self.sql(add, name, address, name)

    def send(self, *messages: object) -> None:
        """Return once each has been recorded."""
        expected = self.sql(MESSAGES)[0][0] + len(messages)
        with zmq.Context() as context, context.socket(zmq.PUSH) as push:
            push.connect(self.address)
            for message in messages:
                push.send(json.dumps(message).encode())
            wait_for(lambda: self.sql(MESSAGES)[0][0] >= expected)

    def settle(self) -> None:
        wait_for(lambda: self.sql(OPEN_JOBS) == [(0,)])


@contextmanager
def running(folder: Path) -> Iterator[Bridge]:
    bridge = Bridge(folder)
    bridge.start()
    try:
        yield bridge
    finally:
        bridge.process.terminate()
        bridge.process.wait()


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 900
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("The bridge has stalled.")
        time.sleep(0.01)


def run(bench: Bench) -> None:
    for measure in (_burst, _delay, _kills, _warm):
        measure(bench)


def _burst(bench: Bench) -> None:
    with running(bench.folder / "burst") as bridge:
        started = time.perf_counter()
        bridge.send(*({"Benchmark": n + 1} for n in range(BURST)))
        report(
            f"{BURST} different messages recorded", BURST / (time.perf_counter() - started), "/s"
        )


def _delay(bench: Bench) -> None:
    shop, asked_at = Shop("gutenberg", 1), []

    async def site(request: web.BaseRequest) -> web.Response:
        asked_at.append(time.perf_counter())
        return await shop(request)

    def first_request_after(action: Callable[[], object]) -> float:
        time.sleep(1)
        asked_at.clear()
        started = time.perf_counter()
        action()
        bridge.settle()
        return asked_at[0] - started

    with serve(site) as address, running(bench.folder / "delay") as bridge:
        bridge.add_store(shop.name, address)
        command = crawlsuite("crawl", shop.name, "--nolog")
        actions = (
            lambda: subprocess.run(command, cwd=bridge.folder, check=True),
            lambda: bridge.send({"Crawler": {"Selector": shop.name}}),
        )
        direct, sent = (median(first_request_after(act) for _ in range(5)) for act in actions)
    report(f"first request, later than `crawl`'s {direct:.2f} s by", sent - direct, " s")


def _kills(bench: Bench) -> None:
    rng, outcomes = random.Random(0), []
    with ExitStack() as stack:
        addresses = {name: stack.enter_context(serve(_slow_shop(name))) for name in NAMES}
        for kills in (0, KILLS):
            with running(bench.folder / f"{kills} kills") as bridge:
                for name, address in addresses.items():
                    bridge.add_store(name, address)
                for kill in range(kills + 1):
                    if bridge.sql(OPEN_JOBS) == [(0,)]:
                        bridge.send(*({"Crawler": {"Selector": name}} for name in NAMES))
                    if kill < kills:
                        time.sleep(rng.uniform(0, 3))
                        _kill(bridge, rng.choice(["bridge", "own_scrapyd", "scrapyd.runner crawl"]))
                bridge.settle()
                jobs = bridge.sql(
                    "SELECT status, count(*), sum(attempts) FROM crawlsuite_jobs GROUP BY 1"
                )
                flags = bridge.sql("SELECT total(processing) FROM crawlers")[0][0]
                print(f"{kills} kills: (status, jobs, attempts) {jobs}, {flags:.0f} flags left")
                # A product with two addresses may be stored under either.
                outcomes.append(sorted(repr(row[1:]) for row in bridge.sql(ROWS)))
    print(f"  -> the same {len(outcomes[0])} rows as the clean run: {outcomes[0] == outcomes[1]}")


def _slow_shop(name: str) -> Any:
    shop = Shop(name, 150)

    async def site(request: web.BaseRequest) -> web.Response:
        await asyncio.sleep(0.05)
        return await shop(request)

    return site


def _kill(bridge: Bridge, victim: str) -> None:
    if victim == "bridge":
        bridge.process.kill()
        bridge.process.wait()
        bridge.start()
        return None
    while True:
        with suppress(psutil.Error):
            family = bridge.process.children(recursive=True)
            if found := [child for child in family if victim in " ".join(child.cmdline())]:
                return found[0].kill()
        if bridge.sql(OPEN_JOBS) == [(0,)]:
            bridge.send({"Crawler": {"Selector": NAMES[0]}})
        time.sleep(0.05)


def _warm(bench: Bench) -> None:
    folder = load(bench, benchmarks=generate(1000, "B"), products=generate(WARM_PRODUCTS, "P"))
    with running(folder) as bridge:

        def seconds_for(benchmark_id: int) -> float:
            started = time.perf_counter()
            bridge.send({"Benchmark": benchmark_id})
            bridge.settle()
            return time.perf_counter() - started

        print(f"The first job embeds {WARM_PRODUCTS} products: {seconds_for(1):.0f} s")
        warm = median(map(seconds_for, range(2, 9)))
        worker = next(p for p in bridge.process.children() if "jobs.worker" in p.cmdline()[-1])
        print(f"  the matching process holds {worker.memory_info().rss / 1e6:.0f} MB")
    peer = float(
        subprocess.check_output([sys.executable, PEERS / "index_each_time.py"], cwd=folder)
    )
    report(f"a warm job ({warm:.2f} s), faster than an index each time ({peer:.1f} s)", peer / warm)

"""The demo: the commands that a user would type, run against the model sites."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path

from rich.console import Console
from rich.text import Text

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.directory import City
from crawlsuite.demo.news import News
from crawlsuite.demo.server import Site, serve
from crawlsuite.demo.shops import NAMES, Shop

CHALLENGED_STORE = "gutenberg"
SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"
PRICE_CHANGES = {"rusteaco": 0.88, "101tea": 1.1}
AT_ONCE = 2
BRIDGE_SECONDS = 120

Words = list[str]


class Tour:
    def __init__(self, folder: Path, settings: list[str]) -> None:
        self.database = folder.resolve() / "demo.db"
        self.report = self.database.with_name("report.html")
        self.console = Console(highlight=False, soft_wrap=True)
        self.sites = ExitStack()
        self.failed: list[str] = []
        self.settings = [
            f"APP_EMBEDDING_MODEL={os.environ.get('APP_EMBEDDING_MODEL') or SMALL_MODEL}",
            "LOG_FORMAT=%(message)s",
            "PROXY_URL=",  # No proxy can reach this machine's loopback.
            "ZYTE_SMARTPROXY_APIKEY=",
            *(f"APP_ZMQ_{key}=" for key in ("SECRET_KEY", "CLIENT_KEYS", "SERVER_KEY")),
            "APP_SCRAPYD_URLS=",
            *settings,
            f"APP_DATABASE_URL={self.database}",
        ]

    def run(self) -> int:
        self.database.parent.mkdir(parents=True, exist_ok=True)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.database}{suffix}").unlink(missing_ok=True)
        shops = {name: Shop(name) for name in NAMES}
        with self.sites:
            stores = {name: self._store(shop) for name, shop in shops.items()}
            self.console.rule(f"A city, articles, five stores ({CHALLENGED_STORE} challenges us)")
            self._type(self._city(), self._articles(), *stores.values())
            self.console.rule("Two stores change their prices; the bridge crawls one of them")
            for name, factor in PRICE_CHANGES.items():
                _reprice(shops[name], factor)
            direct, sent = PRICE_CHANGES
            with self._bridge():
                self._type(stores[direct], ["send", json.dumps({"Crawler": {"Selector": sent}})])
        # A crawl matches whatever benchmarks there are. With none yet, the model loads only once.
        self.console.rule("Our price list against theirs")
        self._type(["load", "benchmarks", str(files(__package__) / "benchmarks.csv")])
        self._type(["match"])
        self._type(["report", "-o", str(self.report)])
        self.console.print(Text(f"\nThe demo's database is {self.database}"))
        self.console.print(Text(f"Open its report: {self.report.as_uri()}"))
        for command in self.failed:
            self.console.print(Text(f"This step failed: {command}", "red"))
        return 1 if self.failed else 0

    @contextmanager
    def _bridge(self) -> Iterator[None]:
        """Run a bridge until its first job has ended."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.settings.append(f"APP_ZMQ_CRAWLERS_SUB=tcp://127.0.0.1:{probe.getsockname()[1]}")
        command = self._command(["bridge"])
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bridge:
            assert bridge.stderr
            deadline = threading.Timer(BRIDGE_SECONDS, bridge.terminate)
            deadline.start()
            try:
                yield
                self.console.print(Text("$ crawlsuite bridge", "bold"))
                ended = None
                while not ended and (line := bridge.stderr.readline()):
                    self.console.print(Text(line), end="")
                    ended = re.search(r", is (done|failed)", line)
                if not ended or ended[1] != "done":
                    self.failed.append("crawlsuite bridge")
            finally:
                deadline.cancel()
                bridge.terminate()

    def _store(self, shop: Shop) -> Words:
        address = self._serve(Challenge(shop) if shop.name == CHALLENGED_STORE else shop)
        return ["crawl", shop.name, "-a", f"base_url={address}"]

    def _city(self) -> Words:
        address = self._serve(City(scale=0.3))
        return ["crawl", "attorneys", "-a", "city=Los Angeles, CA", "-a", f"base_url={address}"]

    def _articles(self) -> Words:
        address, links = self._serve(News()), self.database.with_name("links.txt")
        kinds = ("plain", "shell", "teaser", "consent")
        links.write_text("".join(f"{address}/{kind}/1\n" for kind in kinds))
        self.settings += [f"CRAWLER_API_URL={address}/crawl", "CRAWLER_API_TOKEN="]
        return ["crawl", "articles", "-a", f"urls={links}"]

    def _serve(self, site: Site) -> str:
        return self.sites.enter_context(serve(site))

    def _type(self, *commands: Words) -> None:
        """Run commands that do not depend on each other, and show each one's output whole."""
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for words, result in zip(commands, pool.map(self._execute, commands), strict=True):
                shown = shlex.join(["crawlsuite", *words])
                self.console.print(Text(f"$ {shown}", "bold"))
                self.console.print(Text(result.stdout), end="")
                if result.returncode:
                    self.failed.append(shown)

    def _command(self, words: Words) -> Words:
        settings = [word for setting in self.settings for word in ("-s", setting)]
        return [sys.executable, "-P", "-m", "crawlsuite", *words, *settings]

    def _execute(self, words: Words) -> subprocess.CompletedProcess[str]:
        command = self._command(words)
        env = os.environ | {"COLUMNS": str(self.console.width)}  # A pipe has no width.
        return subprocess.run(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )


def _reprice(shop: Shop, factor: float) -> None:
    for record in shop.products[::2]:
        if record.price:
            record.price = round(record.price * factor)

"""The demo: the commands that a user would type, run against the model sites."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from importlib.resources import files
from pathlib import Path

from rich.console import Console
from rich.text import Text

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.directory import City
from crawlsuite.demo.news import News
from crawlsuite.demo.rivals import DAYS, RIVALS, Rival
from crawlsuite.demo.server import Site, serve
from crawlsuite.demo.shops import Shop

TEA_STORE = "gutenberg"
SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"
RATES = "APP_RATES=RUB=0.0125"
DATED = (
    ("crawlsuite_prices", "seen_at"),
    ("crawlsuite_products", "checked_at"),
    ("crawlsuite_runs", "started_at"),
    ("crawlsuite_runs", "finished_at"),
)
AT_ONCE = 2
BRIDGE_SECONDS = 300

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
            "HTTPPROXY_ENABLED=False",
            *(f"APP_ZMQ_{key}=" for key in ("SECRET_KEY", "CLIENT_KEYS", "SERVER_KEY")),
            "APP_SCRAPYD_URLS=",
            "APP_NOTIFY_URLS=",
            "APP_CURRENCY=",
            RATES,
            *settings,
            f"APP_DATABASE_URL={self.database}",
        ]

    def run(self) -> int:
        self.database.parent.mkdir(parents=True, exist_ok=True)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.database}{suffix}").unlink(missing_ok=True)
        with self.sites:
            self._set_up_and_run_for_some_days()
        self._type(["report", "-o", str(self.report)])
        self.console.print(Text(f"\nThe demo's database is {self.database}"))
        self.console.print(Text(f"Open its report: {self.report.as_uri()}"))
        live = shlex.join(["crawlsuite", "serve", "-s", f"APP_DATABASE_URL={self.database}"])
        self.console.print(Text(f"Or try it live: {live} -s {RATES}"))
        for command in self.failed:
            self.console.print(Text(f"This step failed: {command}", "red"))
        return 1 if self.failed else 0

    def _set_up_and_run_for_some_days(self) -> None:
        rivals = {name: Rival(name) for name in RIVALS}
        self.console.rule("A city, some articles, and a Russian tea store that challenges us")
        tea = self._serve(Challenge(Shop(TEA_STORE)))
        self._type(self._city(), self._articles(), ["crawl", TEA_STORE, "-a", f"base_url={tea}"])
        self.console.rule("Our price list, and three rivals")
        self._type(["stores", "pause", TEA_STORE])  # Each crawl of it starts a browser.
        self._type(["load", "benchmarks", str(files(__package__) / "our-prices.csv")])
        for name, rival in rivals.items():
            self._type(["stores", "add", self._serve(rival), "--name", name])
        for day in range(1, DAYS + 1):
            self.console.rule(f"Day {day}")
            self._move_the_past_back_a_day()
            for rival in rivals.values():
                rival.open_on(day)
            if day == 2:
                self._refresh_through_a_bridge()
            else:
                self._type(["refresh"])
        self._type(["export", "suggestions", "-o", str(self.database.with_name("reprice.csv"))])

    def _move_the_past_back_a_day(self) -> None:
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            for table, column in DATED:
                connection.execute(f"UPDATE {table} SET {column} = datetime({column}, '-1 day')")

    def _refresh_through_a_bridge(self) -> None:
        self.settings.append("APP_ZMQ_CRAWLERS_SUB=tcp://127.0.0.1:*")  # Any free port.
        command = self._command(["bridge"])
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bridge:
            assert bridge.stderr
            self.console.print(Text("$ crawlsuite bridge &", "bold"))
            deadline = threading.Timer(BRIDGE_SECONDS, bridge.terminate)
            deadline.start()
            try:
                if address := self._show_until(r"Listening on (\S+)\.", bridge.stderr):
                    self.settings.append(f"APP_ZMQ_CRAWLERS_SUB={address}")
                    self._type(["send", json.dumps({"Refresh": 1})])
                if self._show_until(r", is (done|failed)", bridge.stderr) != "done":
                    self.failed.append("crawlsuite bridge")
            finally:
                deadline.cancel()
                bridge.terminate()

    def _show_until(self, pattern: str, lines: Iterable[str]) -> str | None:
        """Returns the pattern's group, or None if the lines end first."""
        for line in lines:
            self.console.print(Text(line), end="")
            if found := re.search(pattern, line):
                return found[1]
        return None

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

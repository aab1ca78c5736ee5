"""The demo: the commands that a user would type, run against the model sites."""

import os
import shlex
import subprocess
import sys
from contextlib import ExitStack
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


class Tour:
    def __init__(self, folder: Path, settings: list[str]) -> None:
        self.database = folder.resolve() / "demo.db"
        self.console = Console(highlight=False, soft_wrap=True)
        self.sites = ExitStack()
        self.failed: list[str] = []
        self.settings = [
            f"APP_EMBEDDING_MODEL={os.environ.get('APP_EMBEDDING_MODEL') or SMALL_MODEL}",
            "LOG_FORMAT=%(message)s",
            "PROXY_URL=",  # No proxy can reach this machine's loopback.
            "ZYTE_SMARTPROXY_APIKEY=",
            *settings,
            f"APP_DATABASE_URL={self.database}",
        ]

    def run(self) -> int:
        self.database.parent.mkdir(parents=True, exist_ok=True)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.database}{suffix}").unlink(missing_ok=True)
        with self.sites:
            self._city()
            self._articles()
            self._stores()
        self.console.print(Text(f"\nThe demo's database is {self.database}"))
        for command in self.failed:
            self.console.print(Text(f"This step failed: {command}", "red"))
        return 1 if self.failed else 0

    def _stores(self) -> None:
        self.console.rule(f"Five stores, {CHALLENGED_STORE} behind a challenge")
        for name in NAMES:
            shop = Shop(name)
            address = self._serve(Challenge(shop) if name == CHALLENGED_STORE else shop)
            self._type("crawl", name, "-a", f"base_url={address}")
        self.console.rule("Our price list against theirs")
        self._type("load", "benchmarks", str(files(__package__) / "benchmarks.csv"))
        self._type("match")

    def _city(self) -> None:
        self.console.rule("Every attorney of a city")
        address = self._serve(City(scale=0.3))
        self._type("crawl", "attorneys", "-a", "city=Los Angeles, CA", "-a", f"base_url={address}")

    def _articles(self) -> None:
        self.console.rule("Articles of every tier")
        address, links = self._serve(News()), self.database.with_name("links.txt")
        kinds = ("plain", "shell", "teaser", "consent")
        links.write_text("".join(f"{address}/{kind}/1\n" for kind in kinds))
        self.settings += [f"CRAWLER_API_URL={address}/crawl", "CRAWLER_API_TOKEN="]
        self._type("crawl", "articles", "-a", f"urls={links}")

    def _serve(self, site: Site) -> str:
        return self.sites.enter_context(serve(site))

    def _type(self, *words: str) -> None:
        shown = shlex.join(["crawlsuite", *words])
        self.console.print(Text(f"$ {shown}", "bold"))
        settings = [word for setting in self.settings for word in ("-s", setting)]
        command = [sys.executable, "-P", "-m", "crawlsuite", *words, *settings]
        if subprocess.run(command, stderr=subprocess.STDOUT, check=False).returncode:
            self.failed.append(shown)

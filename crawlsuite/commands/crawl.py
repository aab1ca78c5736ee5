import argparse
import difflib
import logging
import re
from pathlib import Path
from typing import Any

from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from crawlsuite.cli.call import check_call, check_writable, collect_less
from crawlsuite.cli.endings import one_line_on_failure
from crawlsuite.cli.help import DocumentedCommand
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import without_password
from crawlsuite.jobs.queries import jobs
from crawlsuite.middlewares.proxy import clean_proxy_url
from crawlsuite.runs.progress import hide_settings_dump
from crawlsuite.storage.database import db, open_database


class Command(DocumentedCommand, crawl.Command):
    """Run a spider. It exits 1 if the crawl is incomplete, and 2 for a wrong call.

    crawlsuite crawl store -a url=https://shop.example
    crawlsuite crawl attorneys -a city="Chicago, IL"
    crawlsuite crawl articles -a urls=links.txt -O articles.jsonl
    """

    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if any(
            name.lower().endswith(".xlsx") for name in opts.overwrite_output or opts.output or ()
        ):
            raise UsageError("A crawl writes no XLSX. Crawl, then use `export WHAT -o FILE.xlsx`.")
        super().process_options(args, opts)
        check_call(args, self.settings)
        if stray := [word for word in args[1:] if "=" in word]:
            raise UsageError(f"Put -a before a spider's argument: -a {stray[0]}")
        if len(args) > 1:
            raise UsageError(
                f"{args[1]!r} is no argument. Write one as -a name=value, and quote a value that "
                'has spaces: -a city="Los Angeles, CA"'
            )
        for target, options in self.settings["FEEDS"].items():
            if not re.search(r"^\w\w+:|%\(", str(target)):  # Not a URI, nor a pattern for a name.
                _check_output(Path(target), options, is_appending=target in (opts.output or ()))

    @one_line_on_failure()
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if self.settings["APP_JOB"]:
            opts.spargs = self._job_arguments()
        if not args:
            raise UsageError
        try:
            self._check_spider(args[0], opts.spargs)
        except UsageError as error:
            if self.settings["LOG_FILE"]:  # On scrapyd, nobody reads the terminal.
                logging.getLogger("crawlsuite").error("%s", error)
            raise
        hide_settings_dump()
        collect_less()
        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(args[0])
        self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()
        self.exitcode = 1 if self.crawler_process.bootstrap_failed else _exit_status(crawler)

    def _job_arguments(self) -> dict[str, str]:
        """They come from the database, since scrapyd cannot pass on a long list of URLs."""
        own, named = self.settings["APP_DATABASE_URL"], self.settings["APP_JOB_DATABASE"]
        url = own if without_password(own) == named else named  # Only our own has the password.
        self.settings.set("APP_DATABASE_URL", url, "cmdline")
        try:
            open_database(url, create=False)
            with db.connection_context():
                return jobs.arguments_of(self.settings["APP_JOB"])
        except CrawlsuiteError as error:
            logging.getLogger("crawlsuite").error("%s", error)
            raise SystemExit(1) from None

    def _check_spider(self, name: str, arguments: dict[str, str]) -> None:
        assert self.crawler_process
        spiders = self.crawler_process.spider_loader
        if name not in spiders.list():
            names = difflib.get_close_matches(name, spiders.list()) or sorted(spiders.list())
            raise UsageError(f"there is no spider {name!r}. Try: {', '.join(names)}")
        if proxy := self.crawler_process.settings["PROXY_URL"]:
            try:
                clean_proxy_url(proxy)
            except CrawlsuiteError as error:
                raise UsageError(str(error)) from None
        spidercls = spiders.load(name)
        spidercls.from_crawler(Crawler(spidercls, self.settings), **arguments)


def _exit_status(crawler: Crawler) -> int:
    run, stats = getattr(crawler.spider, "run", None), crawler.stats.get_stats()
    if run and run.account.is_wrong_call:
        return 2
    was_forced = run and run.status == "running"  # Stopped before it could give an account.
    lost_output = any(key.startswith("feedexport/failed") for key in stats)
    return 1 if was_forced or lost_output or stats.get("finish_reason_error") else 0


def _check_output(path: Path, options: dict[str, Any], *, is_appending: bool) -> None:
    check_writable(path)
    if is_appending and options.get("format") == "json" and path.is_file() and path.stat().st_size:
        raise UsageError(f"Adding to {path} would break its JSON. Use -O, or a .jsonl file.")

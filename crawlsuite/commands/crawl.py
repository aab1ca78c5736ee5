import argparse
import difflib
import gc
import logging
import os

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from crawlsuite.command import check_options
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import without_password
from crawlsuite.middlewares.proxy import clean_proxy_url
from crawlsuite.storage import jobs
from crawlsuite.storage.database import db, open_database


class Command(crawl.Command):
    """Scrapy's own, but a wrong spider or argument is a wrong call, and a lost feed a failure."""

    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if any(
            name.lower().endswith(".xlsx") for name in opts.overwrite_output or opts.output or ()
        ):
            raise UsageError("A crawl writes no XLSX. Crawl, then use `export WHAT -o FILE.xlsx`.")
        super().process_options(args, opts)
        check_options(args, self.settings)
        if stray := [word for word in args[1:] if "=" in word]:
            raise UsageError(f"Put -a before a spider's argument: -a {stray[0]}")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if self.settings["APP_JOB"]:
            opts.spargs = self._job_arguments()
        if len(args) == 1:
            self._check_call(args[0], opts.spargs)
        self._spare_existing_feeds()
        logging.getLogger("scrapy.crawler").addFilter(_is_not_the_settings_dump)
        # By default, collections walk all that has been imported and run several times a page.
        gc.freeze()
        gc.set_threshold(5000)
        super().run(args, opts)
        if self._crawler.spider and self._crawler.stats.get_value("wrong_call"):
            self.exitcode = 2
        if self.exitcode == 0 and any(
            key.startswith("feedexport/failed") for key in self._crawler.stats.get_stats()
        ):
            self.exitcode = 1

    def _create_crawler(self, spidercls: type[Spider] | str) -> Crawler:
        self._crawler = super()._create_crawler(spidercls)
        return self._crawler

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

    def _spare_existing_feeds(self) -> None:
        """A run that gets nothing must not wipe the file that an earlier one wrote."""
        for target, options in self.settings["FEEDS"].items():
            if os.path.isfile(target):  # noqa: PTH113 (A feed's URI may be no valid path.)
                options.setdefault("store_empty", False)

    def _check_call(self, name: str, arguments: dict[str, str]) -> None:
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


def _is_not_the_settings_dump(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Overridden settings")

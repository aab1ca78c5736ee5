"""What the commands that start no crawl share."""

import argparse
from abc import abstractmethod

from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging

from crawlsuite.cli.call import check_call, collect_less
from crawlsuite.cli.endings import one_line_on_failure
from crawlsuite.cli.help import DocumentedCommand
from crawlsuite.redact import keep_secret
from crawlsuite.storage.database import open_database
from crawlsuite.storage.models import LARGEST_ID


class PlainCommand(DocumentedCommand):
    requires_crawler_process = False
    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        check_call(args, self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        configure_logging(self.settings)
        keep_secret(dict(self.settings))
        collect_less()
        with one_line_on_failure():
            self.prepare()
            self.execute(args, opts)

    def prepare(self) -> None:
        """Make ready what `execute` needs."""

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None: ...


class DatabaseCommand(PlainCommand):
    creates_database = True
    only_reads = False

    def prepare(self) -> None:
        url = self.settings["APP_DATABASE_URL"]
        open_database(url, create=self.creates_database, only_reads=self.only_reads)


def add_hub_option(parser: argparse.ArgumentParser, help: str, default: int | None = None) -> None:
    parser.add_argument("--hub", type=_hub, default=default, metavar="N", help=help)


def _hub(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and 1 <= int(text) <= LARGEST_ID):
        raise argparse.ArgumentTypeError(f"must be from 1 to {LARGEST_ID}")
    return int(text)


def read_ids(words: list[str]) -> list[int]:
    if wrong := [word for word in words if not word.isdecimal() or len(word) > 10]:
        raise UsageError(f"An id is a whole number, not {wrong[0]!r}.")
    return [int(word) for word in words]

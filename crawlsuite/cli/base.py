"""What the commands that start no crawl share."""

import argparse
import sys
from abc import abstractmethod

from peewee import PeeweeException
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging

from crawlsuite.cli.call import check_call, collect_less
from crawlsuite.cli.help import DocumentedCommand
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import keep_secret, redact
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
        try:
            self.prepare()
            self.execute(args, opts)
        except (CrawlsuiteError, PeeweeException, OSError) as error:
            file = getattr(error, "filename", None)
            cause = f"{file}: {error.strerror}" if file and isinstance(error, OSError) else error
            print(redact(f"error: {cause}"), file=sys.stderr)
            self.exitcode = 1

    def prepare(self) -> None:
        """Make ready what `execute` needs."""

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None: ...


class DatabaseCommand(PlainCommand):
    creates_database = True

    def prepare(self) -> None:
        open_database(self.settings["APP_DATABASE_URL"], create=self.creates_database)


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

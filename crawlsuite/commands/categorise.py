import argparse

from scrapy.exceptions import UsageError

from crawlsuite.command import DatabaseCommand, read_ids
from crawlsuite.storage.stores import DEFAULT_HUB
from crawlsuite.vectors import Vectors


class Command(DatabaseCommand):
    """Give each product the hub's category that fits it best, unless a person has set one.

    crawlsuite load categories categories.csv
    crawlsuite categorise
    """

    creates_database = False

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--hub", metavar="N", default=str(DEFAULT_HUB), help="default: 1")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.categoriser import categorise

        if args:
            raise UsageError(f"categorise takes no {args[0]!r}.")
        print(categorise(Vectors(self.settings), *read_ids([opts.hub])))

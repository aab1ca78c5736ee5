import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.models import DEFAULT_HUB


class Command(DatabaseCommand):
    """Give each product the hub's category that fits it best, unless a person has set one.

    crawlsuite load categories categories.csv
    crawlsuite categorise
    """

    creates_database = False

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_hub_option(parser, "(default: 1)", DEFAULT_HUB)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.matching.categoriser import categorise

        if args:
            raise UsageError(f"categorise takes no {args[0]!r}.")
        print(categorise(Vectors(self.settings), opts.hub))

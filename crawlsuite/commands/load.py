import argparse
import sys

from scrapy.exceptions import UsageError

from crawlsuite.command import DatabaseCommand
from crawlsuite.reports.load import load_benchmarks
from crawlsuite.storage.benchmarks import LARGEST_ID


class Command(DatabaseCommand):
    """Load your price list from a CSV or XLSX file, updating by SKU.

    It needs the columns sku, name and price, and also reads category, amount,
    units and description.

      crawlsuite load benchmarks prices.xlsx
      crawlsuite load benchmarks prices.csv --hub 2 --encoding cp1251
    """

    def syntax(self) -> str:
        return "benchmarks FILE [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--hub", type=int, default=1, metavar="N", help="(default: 1)")
        parser.add_argument("--encoding", default="utf-8", help="of a CSV file (default: utf-8)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 2 or args[0] != "benchmarks":
            raise UsageError("Say what to load and from where: load benchmarks FILE")
        if not 1 <= opts.hub <= LARGEST_ID:
            raise UsageError(f"--hub must be from 1 to {LARGEST_ID}.")
        summary = load_benchmarks(args[1], opts.hub, opts.encoding)
        for problem in summary.problems:
            print(f"{args[1]}, {problem}", file=sys.stderr)
            self.exitcode = 1
        print(summary)

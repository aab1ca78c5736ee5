import argparse
import sys

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.load import load_benchmarks, load_categories, load_products
from crawlsuite.storage.models import DEFAULT_HUB


class Command(DatabaseCommand):
    """Load your price list, a store's, or categories from a CSV or XLSX file.

    Only a name column is needed. It also reads sku, price, amount, units,
    category and description, and url for products. It updates by SKU, and
    takes up to 500,000 rows and 200 MB.

      crawlsuite load benchmarks prices.xlsx
      crawlsuite load benchmarks prices.csv --hub 2 --encoding cp1251
      crawlsuite load products rival.csv --store rival
      crawlsuite load categories categories.csv
    """

    def syntax(self) -> str:
        return "benchmarks|products|categories FILE [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--store", metavar="NAME", help="whose products these are")
        add_hub_option(parser, "(default: the store's, or 1)")
        parser.add_argument("--encoding", default="utf-8", help="of a CSV file (default: utf-8)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 2:
            raise UsageError("Say what to load and from where, as in: load benchmarks FILE")
        what, path = args
        if what not in ("benchmarks", "products", "categories"):
            raise UsageError(f"load takes benchmarks, products or categories, not {what!r}.")
        store = (opts.store or "").strip()
        if (what == "products") != bool(store):
            raise UsageError("load products needs --store NAME, and nothing else takes it.")
        try:
            if store:
                summary = load_products(path, store, opts.hub, opts.encoding)
            else:
                load = load_benchmarks if what == "benchmarks" else load_categories
                summary = load(path, opts.hub or DEFAULT_HUB, opts.encoding)
        except CrawlsuiteError as error:
            raise CrawlsuiteError(f"{error} Nothing was loaded.") from error
        for problem in summary.problems:
            print(f"{path}, {problem}", file=sys.stderr)
            self.exitcode = 1
        print(summary)

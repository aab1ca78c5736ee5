import argparse
import sys
from contextlib import suppress

from peewee import PeeweeException
from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.currencies import currency_code
from crawlsuite.extract.markup import clean
from crawlsuite.loading.load import (
    BENCHMARKS,
    CATEGORIES,
    PRODUCTS,
    choosable_fields,
    load_benchmarks,
    load_categories,
    load_products,
)
from crawlsuite.loading.queries.unfinished import unfinished_loads
from crawlsuite.storage.models import DEFAULT_HUB

KINDS = {"benchmarks": BENCHMARKS, "products": PRODUCTS, "categories": CATEGORIES}


class Command(DatabaseCommand):
    """Load your price list, a store's, or categories from a CSV or XLSX file.

    Only a name column is needed. Shopify's and WooCommerce's exports and
    Google Merchant feeds load as they are. It updates by SKU, says which
    column became what, and takes up to 500,000 rows and 200 MB.

      crawlsuite load benchmarks prices.xlsx
      crawlsuite load benchmarks products_export.csv --currency EUR
      crawlsuite load benchmarks prices.csv --hub 2 --encoding cp1251
      crawlsuite load benchmarks prices.csv --replace --column "price=Web price"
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
        parser.add_argument(
            "--currency", type=_currency, metavar="CODE", help="of the file's prices, such as EUR"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=TITLE",
            help="read FIELD from the column with this title, or from none (may be repeated)",
        )
        parser.add_argument(
            "--replace", action="store_true", help="also remove what the file no longer has"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 2:
            raise UsageError("Say what to load and from where, as in: load benchmarks FILE")
        what, path = args
        if what not in KINDS:
            raise UsageError(f"load takes benchmarks, products or categories, not {what!r}.")
        store = (opts.store or "").strip()
        if (what == "products") != bool(store):
            raise UsageError("load products needs --store NAME, and nothing else takes it.")
        if (opts.replace or opts.currency) and what == "categories":
            raise UsageError("--replace and --currency are for benchmarks and products.")
        columns = _chosen_columns(opts.column, choosable_fields(KINDS[what]))
        hub = opts.hub or DEFAULT_HUB
        options = {"columns": columns, "replace": opts.replace, "currency": opts.currency}
        try:
            if store:
                summary = load_products(path, store, opts.hub, opts.encoding, **options)
            elif what == "benchmarks":
                summary = load_benchmarks(path, hub, opts.encoding, **options)
            else:
                summary = load_categories(path, hub, opts.encoding, columns=columns)
        except CrawlsuiteError as error:
            raise CrawlsuiteError(f"{error} Nothing was loaded.") from error
        finally:
            with suppress(PeeweeException):
                for warning in unfinished_loads():
                    print(clean(warning), file=sys.stderr)
        for problem in summary.problems:
            print(f"{path}, {problem}", file=sys.stderr)
            self.exitcode = 1
        print(summary)


def _currency(text: str) -> str:
    if code := currency_code(text):
        return code
    raise argparse.ArgumentTypeError(f"must be a currency's code such as EUR, not {text!r}")


def _chosen_columns(options: list[str], fields: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for option in options:
        field, equals, title = (part.strip() for part in option.partition("="))
        if not equals or (field := field.lower()) not in fields:
            raise UsageError(
                f"--column takes FIELD=TITLE, not {option!r}. The fields: {', '.join(fields)}."
            )
        if columns.setdefault(field, title) != title:
            raise UsageError(f"--column names two titles for {field}.")
    if columns.get("name") == "":
        raise UsageError("--column name= needs a title, since every row needs a name.")
    return columns

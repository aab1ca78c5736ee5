import argparse
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.directory.cities import read_city
from crawlsuite.extract.moments import read_moment
from crawlsuite.reports import price_exports
from crawlsuite.reports.export import WRITERS, write_export
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.queries import exports
from crawlsuite.reports.queries.attorneys import attorneys
from crawlsuite.reports.shop_files import FORMATS

# A function's parameters are the filters that its export takes.
EXPORTS: dict[str, Callable[..., exports.Export]] = {
    "articles": exports.articles,
    "attorneys": attorneys,
    "benchmarks": exports.benchmarks,
    "changes": price_exports.changes,
    "prices": price_exports.prices,
    "products": exports.products,
    "runs": exports.runs,
    "suggestions": price_exports.suggestions,
}
FILTERS = ("city", "area", "store", "hub", "max_length", "since", "matched", "format")


class Command(DatabaseCommand):
    """Write stored data to a CSV, XLSX, JSON or JSON Lines file.

    crawlsuite export attorneys -o family.xlsx --city "Los Angeles, CA" --area family-law
    crawlsuite export attorneys -o moves.csv --since 30d
    crawlsuite export products -o tea.csv --store rusteaco
    crawlsuite export prices -o prices.xlsx
    crawlsuite export suggestions -o new-prices.csv --format shopify
    crawlsuite export changes -o changes.csv --since 7d --matched
    crawlsuite export runs -o runs.jsonl
    """

    only_reads = True
    creates_database = False  # A mistyped path would export nothing over a good file.

    def syntax(self) -> str:
        return f"{'|'.join(EXPORTS)} -o FILE [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=", ".join(WRITERS))
        parser.add_argument("--city", type=_city, help="attorneys listed in this city")
        parser.add_argument("--area", help="attorneys listed in this practice area")
        parser.add_argument("--store", metavar="NAME", help="products or changes of this store")
        parser.add_argument(
            "--since",
            type=_since,
            metavar="WHEN",
            help="changes since a date, yesterday or 7d",
        )
        parser.add_argument(
            "--matched", action="store_true", default=None, help="changes to offers of our products"
        )
        parser.add_argument(
            "--format", choices=FORMATS, help="suggestions as this shop imports them"
        )
        add_hub_option(parser, "only this hub's (benchmarks, prices, suggestions: 1 by default)")
        parser.add_argument("--max-length", type=int, metavar="N", help="cut articles to this")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        _check_call(args, opts)
        super().run(args, opts)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        filters = _filters(opts)
        if "policy" in inspect.signature(EXPORTS[args[0]]).parameters:
            filters["policy"] = Policy.from_settings(self.settings)
        export = EXPORTS[args[0]](**filters)
        count, notes = write_export(export, opts.output.expanduser())
        for note in notes:
            print(note, file=sys.stderr)
        print(f"Wrote {count:,} {'row' if count == 1 else 'rows'} to {opts.output}.")


def _check_call(args: list[str], opts: argparse.Namespace) -> None:
    if len(args) != 1 or args[0] not in EXPORTS:
        raise UsageError(f"Say what to export, one of: {', '.join(EXPORTS)}.")
    if not opts.output or opts.output.suffix.lower() not in WRITERS:
        raise UsageError(f"Give -o a file whose name ends in one of: {', '.join(WRITERS)}.")
    for name in _filters(opts):
        if name not in inspect.signature(EXPORTS[args[0]]).parameters:
            raise UsageError(f"--{name.replace('_', '-')} does not apply to {args[0]}.")
    if opts.format and opts.output.suffix.lower() != ".csv":
        raise UsageError("A shop imports CSV, so give -o a file whose name ends in .csv.")
    if opts.max_length is not None and opts.max_length < 1:
        raise UsageError("--max-length must be 1 or more.")


def _filters(opts: argparse.Namespace) -> dict[str, object]:
    return {name: value for name in FILTERS if (value := getattr(opts, name)) is not None}


def _since(text: str) -> str:
    """A date or time as the database writes it."""
    try:
        return read_moment(text).replace(tzinfo=None).isoformat(" ", "seconds")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _city(text: str) -> str:
    """Text that is no city passes as typed, and is answered with the nearest stored ones."""
    with suppress(ValueError):
        return read_city(text).label
    return text

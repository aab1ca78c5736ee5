import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.reports.queries.exports import check_hub
from crawlsuite.storage.models import DEFAULT_HUB


class Command(DatabaseCommand):
    """Write changes, prices, near misses and the health of each crawl to one HTML file.

    crawlsuite report -o report.html
    crawlsuite report -o second-shop.html --hub 2
    """

    only_reads = True
    creates_database = False  # A mistyped path would write an empty report over a good one.

    def syntax(self) -> str:
        return "-o FILE.html [--hub N]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="an .html file")
        add_hub_option(parser, "whose prices to show (default: 1)", DEFAULT_HUB)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise UsageError(f"Unexpected {args[0]!r}. Say: report {self.syntax()}")
        if not opts.output or opts.output.suffix.lower() != ".html":
            raise UsageError("Give -o a file whose name ends in .html.")
        super().run(args, opts)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs.health import crawl_health
        from crawlsuite.reports.page.data import Figures
        from crawlsuite.reports.page.render import write_page

        if opts.hub != DEFAULT_HUB:
            check_hub(opts.hub)
        data = Figures(opts.hub, self.settings).everything() | {"crawls": crawl_health(opts.hub)}
        write_page(data, opts.output.expanduser())
        print(f"Wrote the report to {opts.output}.")

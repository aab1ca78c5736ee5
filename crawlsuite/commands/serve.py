import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.reports.queries.exports import check_hub
from crawlsuite.storage.models import DEFAULT_HUB


class Command(DatabaseCommand):
    """Show the report live, with buttons, to this machine only.

    It prints an address with a secret in it. Whoever has that address can use the page.

      crawlsuite serve
      crawlsuite serve --port 8700 --hub 2
    """

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--port", type=int, default=0, metavar="N", help="default: a free one")
        add_hub_option(parser, "whose prices to show (default: 1)", DEFAULT_HUB)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise UsageError(f"serve takes no {args[0]!r}.")
        if not 0 <= opts.port <= 65535:
            raise UsageError("--port is a number from 1 to 65535.")
        super().run(args, opts)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.server.app import serve

        if opts.hub != DEFAULT_HUB:
            check_hub(opts.hub)
        overrides = dict(pair.split("=", 1) for pair in opts.set)
        serve(self.settings, overrides, opts.hub, opts.port)

import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.jobs.stores import get_store
from crawlsuite.shops.queries.stores import stores_of


class Command(DatabaseCommand):
    """Bring every tracked store up to date, match once, and say what changed.

    crawlsuite refresh
    crawlsuite refresh shop.example --full
    """

    creates_database = False  # Cron, started in the wrong folder, must not pass for a quiet day.

    def syntax(self) -> str:
        return "[STORE ...] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--full", action="store_true", help="read every product's page")
        add_hub_option(parser, "refresh only this hub's stores")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs.refresh import refresh

        stores = [get_store(name, opts.hub) for name in args] or stores_of(opts.hub)
        if opts.hub and not stores:
            raise UsageError(f"Hub {opts.hub} has no stores.")
        if refresh(self.settings, stores, is_full=opts.full).problems:
            self.exitcode = 1

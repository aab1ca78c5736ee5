import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.jobs.stores import get_store
from crawlsuite.shops.queries.stores import stores_of


class Command(DatabaseCommand):
    """Bring every tracked store up to date, match once, and say what changed.

    crawlsuite refresh
    crawlsuite refresh shop.example --full
    crawlsuite refresh shop.example -a accept=prices
    """

    creates_database = False  # Cron, started in the wrong folder, must not pass for a quiet day.

    def syntax(self) -> str:
        return "[STORE ...] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--full", action="store_true", help="read every product's page")
        parser.add_argument(
            "-a",
            dest="accepted",
            action="append",
            default=[],
            metavar="accept=HOLD",
            help="accept a change that was held back, in the stores named",
        )
        add_hub_option(parser, "refresh only this hub's stores")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs.refresh import refresh

        stores = [get_store(name, opts.hub) for name in args] or stores_of(opts.hub)
        if opts.hub and not stores:
            raise UsageError(f"Hub {opts.hub} has no stores.")
        accepted = _accepted(opts.accepted, is_store_plain=bool(args) or len(stores) < 2)
        if refresh(self.settings, stores, is_full=opts.full, accepted=accepted).problems:
            self.exitcode = 1


def _accepted(words: list[str], *, is_store_plain: bool) -> dict[str, str]:
    """As an account advises. One store's hold must not be lifted for all the others."""
    for word in words:
        if not word.startswith(("accept=", "accept_shrink=")):
            raise UsageError(f"-a takes accept=HOLD or accept_shrink=1, and not {word!r}.")
    if words and not is_store_plain:
        raise UsageError(f"Name the store, as in `crawlsuite refresh STORE -a {words[0]}`.")
    return dict(word.split("=", 1) for word in words)

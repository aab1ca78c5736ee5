import argparse

from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from crawlsuite.cli.base import DatabaseCommand
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.matcher import Matcher


class Command(DatabaseCommand):
    """Receive ZeroMQ messages and run them as jobs, until it is stopped.

    crawlsuite bridge
    crawlsuite bridge -s APP_ZMQ_CRAWLERS_SUB=tcp://127.0.0.1:5551
    """

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs.bridge import Bridge

        if args:
            raise UsageError(f"bridge takes no {args[0]!r}.")
        Matcher(self.settings)  # A bad setting fails now, and not in the matching process.
        try:
            Bridge(self.settings, arglist_to_dict(opts.set)).run()
        except UsageError as error:
            raise CrawlsuiteError(str(error)) from None

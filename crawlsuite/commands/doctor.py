import argparse

from crawlsuite.cli.base import PlainCommand
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import redact


class Command(PlainCommand):
    """Check the browser, model, database, proxy and scrapyd, and say how to mend each.

    crawlsuite doctor
    """

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.cli.checkup import CHECKS

        for check in CHECKS:
            try:
                mark, finding = "ok", check(self.settings)
            except (CrawlsuiteError, ValueError) as error:
                mark, finding, self.exitcode = "FAULT", " ".join(str(error).split()), 1
            print(f"{mark:6}{check.__name__:10}{redact(finding)}")

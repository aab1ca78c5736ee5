import argparse
from pathlib import Path

from crawlsuite.cli.endings import one_line_on_failure
from crawlsuite.cli.help import DocumentedCommand


class Command(DocumentedCommand):
    """Run every job against bundled model sites, in a database of its own.

    crawlsuite demo
    crawlsuite demo --folder trial
    """

    requires_crawler_process = False

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--folder",
            type=Path,
            default=Path("crawlsuite-demo"),
            help="where the demo's files go (default: %(default)s)",
        )

    @one_line_on_failure()
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.demo.tour import Tour

        self.exitcode = Tour(opts.folder, opts.set).run()

import argparse
import json

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand
from crawlsuite.extract.markup import clean
from crawlsuite.jobs.queries.status import current_status

TITLES = {"stores": "Stores", "jobs": "Latest jobs", "runs": "Latest runs"}
ONLY_IN_JSON = ("messages", "node", "spider")


class Command(DatabaseCommand):
    """Show the stores, the bridge's jobs and the latest runs.

    crawlsuite status
    crawlsuite status --json
    """

    only_reads = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print JSON, for scripts")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from rich.console import Console
        from rich.table import Table

        if args:
            raise UsageError(f"status takes no {args[0]!r}.")
        status = current_status()
        if opts.json:
            print(json.dumps(status, ensure_ascii=False, indent=2))
            return
        console = Console(markup=False, highlight=False, emoji=False)
        for part, title in TITLES.items():
            console.print(f"{title}{'' if status[part] else ': none yet'}", style="bold")
            if status[part]:
                columns = [name for name in status[part][0] if name not in ONLY_IN_JSON]
                table = Table(*(name.replace("_", " ") for name in columns), box=None)
                for row in status[part]:
                    cells = ("" if row[name] is None else str(row[name]) for name in columns)
                    table.add_row(*(clean(cell[:120]) for cell in cells))
                console.print(table, "")
        if counts := status["job_counts"]:
            console.print("All jobs:", ", ".join(f"{n} {name}" for name, n in counts.items()))
        for warning in status["unfinished_loads"]:
            console.print(clean(warning))

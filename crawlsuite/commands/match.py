import argparse

from scrapy.exceptions import UsageError

from crawlsuite.command import DatabaseCommand
from crawlsuite.matcher import match_hub
from crawlsuite.storage.benchmarks import benchmarks_by_hub


class Command(DatabaseCommand):
    """Match benchmarks with the stores' products and compare prices.

    With no ids, it matches every benchmark of every hub.

      crawlsuite match
      crawlsuite match 4 17 -s MATCH_THRESHOLD=0.9
    """

    def syntax(self) -> str:
        return "[BENCHMARK_ID ...] [options]"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.reports.comparison import print_comparison

        if wrong := [arg for arg in args if not arg.isdecimal()]:
            raise UsageError(f"A benchmark id is a whole number, not {wrong[0]!r}.")
        hubs = benchmarks_by_hub([int(arg) for arg in args])
        if not hubs:
            print("There are no benchmarks. Add some with `crawlsuite load benchmarks FILE`.")
        for hub_id, ids in hubs.items():
            summary = match_hub(self.settings, hub_id, ids)
            print_comparison(hub_id, ids)
            print(summary)

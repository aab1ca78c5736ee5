import argparse

from crawlsuite.cli.base import DatabaseCommand, read_ids
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.queries.benchmarks import benchmarks_by_hub
from crawlsuite.reports.policy import Policy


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

        policy = Policy.from_settings(self.settings)
        hubs, matcher = benchmarks_by_hub(read_ids(args)), Matcher(self.settings)
        if not hubs:
            print("There are no benchmarks. Add some with `crawlsuite load benchmarks FILE`.")
        for hub_id, ids in hubs.items():
            summary = matcher.match(hub_id, ids)
            print_comparison(hub_id, ids, policy)
            print(summary)

import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, read_ids
from crawlsuite.matching.matcher import Matcher

VERDICTS = {"confirm": True, "reject": False, "undo": None}
OUTCOMES = {
    "confirm": "are the same product",
    "reject": "will not be matched",
    "undo": "are left to their score",
}


class Command(DatabaseCommand):
    """Give a verdict on a benchmark and a product. It outlasts every crawl and match.

    The report lists near misses with their ids.

      crawlsuite review confirm 4 1207
      crawlsuite review undo 4 1207
    """

    creates_database = False

    def syntax(self) -> str:
        return f"{'|'.join(VERDICTS)} BENCHMARK_ID PRODUCT_ID"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 3 or args[0] not in VERDICTS:
            raise UsageError(f"Say: review {self.syntax()}")
        benchmark_id, product_id = read_ids(args[1:])
        Matcher(self.settings).review(benchmark_id, product_id, VERDICTS[args[0]])
        print(f"Benchmark {benchmark_id} and product {product_id} {OUTCOMES[args[0]]}.")

import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option, read_ids


class Command(DatabaseCommand):
    """Give a verdict on a benchmark and a product. It outlasts every crawl and match.

    The report lists near misses with their ids, and `serve` has buttons for them.

      crawlsuite review confirm 4 1207
      crawlsuite review reject --sku TEA-100 --url https://shop.example/assam
      crawlsuite review undo 4 1207
      crawlsuite review list
      crawlsuite review undo --removed
    """

    creates_database = False

    def syntax(self) -> str:
        return (
            "confirm|reject|undo (BENCHMARK_ID PRODUCT_ID | --sku OURS --url THEIRS)"
            " | list | undo --removed"
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--sku", metavar="OURS", help="our product's SKU")
        parser.add_argument("--url", metavar="THEIRS", help="the address of the store's product")
        parser.add_argument(
            "--removed", action="store_true", help="every match that was removed in the hub"
        )
        add_hub_option(parser, "the hub of that SKU, or the only one to list or undo")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs import reviews
        from crawlsuite.matching.matcher import Matcher

        matcher = Matcher(self.settings)
        match args, opts.sku, opts.url, opts.removed:
            case ["list"], None, None, False:
                print("\n".join(reviews.list_verdicts(opts.hub)) or "There are no verdicts.")
            case ["undo"], None, None, True:
                print(reviews.undo_removals(matcher, opts.hub))
            case [verdict, ours, theirs], None, None, False if verdict in reviews.VERDICTS:
                print(reviews.give_verdict(matcher, verdict, *read_ids([ours, theirs])))
            case [verdict], str(sku), str(url), False if verdict in reviews.VERDICTS:
                benchmark = reviews.benchmark_with_sku(sku, opts.hub)
                product_id = reviews.stored_product(url, benchmark)
                print(reviews.give_verdict(matcher, verdict, benchmark.id, product_id))
            case _:
                raise UsageError(f"Say: review {self.syntax()}")

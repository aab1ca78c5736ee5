import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option, read_ids


class Command(DatabaseCommand):
    """Give a verdict on a benchmark and a product. It outlasts every crawl and match.

    The report lists near misses with their ids, and `serve` has buttons for them.

      crawlsuite review confirm 4 1207
      crawlsuite review reject --sku TEA-100 --url https://shop.example/assam
      crawlsuite review undo 4 1207
    """

    creates_database = False

    def syntax(self) -> str:
        return "confirm|reject|undo BENCHMARK_ID PRODUCT_ID | --sku OURS --url THEIRS"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--sku", metavar="OURS", help="our product's SKU")
        parser.add_argument("--url", metavar="THEIRS", help="the address of the store's product")
        add_hub_option(parser, "the hub of that SKU, if several have it")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.jobs import reviews
        from crawlsuite.matching.matcher import Matcher

        match args, opts.sku, opts.url:
            case [verdict, ours, theirs], None, None if verdict in reviews.VERDICTS:
                benchmark_id, product_id = read_ids([ours, theirs])
            case [verdict], str(sku), str(url) if verdict in reviews.VERDICTS:
                benchmark = reviews.benchmark_with_sku(sku, opts.hub)
                benchmark_id, product_id = benchmark.id, reviews.stored_product(url, benchmark)
            case _:
                raise UsageError(f"Say: review {self.syntax()}")
        print(reviews.give_verdict(Matcher(self.settings), verdict, benchmark_id, product_id))

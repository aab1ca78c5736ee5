"""Removes loaded rows with all that hangs on their ids, which the hub reuses.

A match and its pair go together, since a pair that has lost its match reads as a rejection.
Verdicts are keyed on SKUs and stay for a row that returns. The next match prunes the scores.
"""

from crawlsuite.matching.queries.embeddings import Digest
from crawlsuite.matching.queries.matched import Matched
from crawlsuite.storage.details import BenchmarkDetails, ProductDetails
from crawlsuite.storage.models import Benchmark, Match, ProductImage, ProductRow
from crawlsuite.storage.pairs import (
    FormerMatch,
    Pair,
    count_matches,
    remember_matches,
)


def remove_benchmarks(ids: list[int]) -> None:
    for table in Match, Pair, FormerMatch, Matched:
        table.delete().where(table.benchmark_id.in_(ids)).execute()
    BenchmarkDetails.delete().where(BenchmarkDetails.row_id.in_(ids)).execute()
    Digest.delete().where(Digest.owner == Benchmark.__name__, Digest.row_id.in_(ids)).execute()
    Benchmark.delete().where(Benchmark.id.in_(ids)).execute()


def remove_products(store_id: int, keys: dict[int, str]) -> None:
    """`keys` holds each product's key in the price history, by its id."""
    remember_matches(store_id, keys, hand_made_too=True)
    delete_products(list(keys))


def delete_products(ids: list[int]) -> None:
    matched = set(Match.select(Match.benchmark_id).where(Match.product_id.in_(ids)).scalars())
    for table in Match, Pair, ProductImage:
        table.delete().where(table.product_id.in_(ids)).execute()
    ProductDetails.delete().where(ProductDetails.row_id.in_(ids)).execute()
    Digest.delete().where(Digest.owner == ProductRow.__name__, Digest.row_id.in_(ids)).execute()
    ProductRow.delete().where(ProductRow.id.in_(ids)).execute()
    count_matches(matched)

"""The matching stage: embed what is new or changed, then refresh a hub's matches."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.queries.benchmarks import processing
from crawlsuite.matching.queries.embeddings import Owner, Row, benchmarks_of, products_on_sale
from crawlsuite.matching.queries.matches import Found, replace_matches, store_ids
from crawlsuite.matching.queries.verdicts import decide, forget_pair, hub_of_pair, learn_from_hub
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.database import lock, transaction
from crawlsuite.storage.locks import matching_lock
from crawlsuite.storage.models import Benchmark, ProductRow
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE

if TYPE_CHECKING:
    from crawlsuite.matching.index import Index

NEAR_MISS_SCORE = 0.4

# These announce every import and every request for a model file.
for library in ("faiss", "httpx2"):
    logging.getLogger(library).setLevel(logging.WARNING)


@dataclass
class MatchSummary:
    hub_id: int
    benchmarks: int = 0
    products: int = 0
    embedded: int = 0
    pairs: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        if not self.benchmarks:
            return f"Hub {self.hub_id} has no benchmarks to match."
        return (
            f"Hub {self.hub_id}: benchmarks {self.benchmarks}, products {self.products}, "
            f"newly embedded {self.embedded}, matches {self.pairs[MATCH]}, "
            f"in other sizes {self.pairs[OTHER_SIZE]}, near misses {self.pairs[NEAR_MISS]}."
        )


class Matcher:
    """Keeps its model and indexes between calls. An index is rebuilt when its rows change."""

    def __init__(self, settings: BaseSettings) -> None:
        self._top_k, self._threshold = _limits(settings)
        self.vectors = Vectors(settings)
        self._indexes: dict[tuple[Owner, int], tuple[list[Row], Index]] = {}

    def match(self, hub_id: int, benchmark_ids: Collection[int] | None = None) -> MatchSummary:
        """Match these benchmarks of the hub, or all. It waits for any other match of the hub."""
        with lock(matching_lock(hub_id), wait=True):
            rows = benchmarks_of(hub_id)
            chosen = None if benchmark_ids is None else set(benchmark_ids)
            wanted = [n for n, row in enumerate(rows) if chosen is None or row[0] in chosen]
            summary = MatchSummary(hub_id, len(wanted))
            if wanted:
                names = {rows[n][0]: rows[n][1] for n in wanted}
                with processing(hub_id, names):
                    embedded_before = self.vectors.embedded
                    found = list(self._search(hub_id, rows, wanted, summary))
                    summary.embedded = self.vectors.embedded - embedded_before
                    summary.pairs = replace_matches(hub_id, names, found, self._top_k)
        return summary

    def review(self, benchmark_id: int, product_id: int, is_same: bool | None) -> None:
        """Record a person's verdict, or with None take it back, and match the benchmark again."""
        hub_id = hub_of_pair(benchmark_id, product_id)
        with transaction():
            learn_from_hub(hub_id)
            decide(hub_id, {(benchmark_id, product_id): is_same})
            if not is_same:
                forget_pair(benchmark_id, product_id)
        self.match(hub_id, [benchmark_id])

    def _search(
        self, hub_id: int, benchmarks: list[Row], wanted: list[int], summary: MatchSummary
    ) -> Iterator[Found]:
        from crawlsuite.matching.score import find_matches

        # The other benchmarks are rivals for a product, so one is matched as well as all are.
        ours = self._index(Benchmark, hub_id, benchmarks)
        floor = min(NEAR_MISS_SCORE, self._threshold)
        for store_id in store_ids(hub_id):
            products = products_on_sale(store_id)
            summary.products += len(products)
            if not products:
                continue
            theirs = self._index(ProductRow, store_id, products)
            for benchmark, product, score, same_size, _ in find_matches(
                ours, theirs, wanted, floor
            ):
                kind = OTHER_SIZE if same_size is False else MATCH
                kind = kind if score >= self._threshold else NEAR_MISS
                product_id, name = products[product][:2]
                yield Found(benchmarks[benchmark][0], product_id, name, kind, score)

    def _index(self, owner: Owner, group_id: int, rows: list[Row]) -> "Index":
        from crawlsuite.matching.entries import make_entry
        from crawlsuite.matching.index import Index

        cached = self._indexes.get((owner, group_id))
        if cached is None or cached[0] != rows:
            entries = [make_entry(*row[1:]) for row in rows]
            vectors = self.vectors.of(owner, [row[0] for row in rows], entries)
            cached = self._indexes[owner, group_id] = rows, Index(entries, vectors)
        return cached[1]


def _limits(settings: BaseSettings) -> tuple[int, float]:
    rule = "MATCH_TOP_K must be a whole number from 1, and MATCH_THRESHOLD a number from 0 to 1."
    try:
        top_k, threshold = settings.getint("MATCH_TOP_K"), settings.getfloat("MATCH_THRESHOLD")
    except (TypeError, ValueError):
        raise CrawlsuiteError(rule) from None
    if top_k < 1 or not 0 <= threshold <= 1:
        raise CrawlsuiteError(rule)
    return top_k, threshold

"""The matching stage: score what is new or changed, then refresh a hub's matches."""

import logging
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.choices import Ids, Limits
from crawlsuite.matching.deletions import Deletions
from crawlsuite.matching.queries.benchmarks import processing
from crawlsuite.matching.queries.embeddings import benchmarks_of, products_on_sale
from crawlsuite.matching.queries.matched import record_matched
from crawlsuite.matching.queries.matches import replace_matches, store_ids
from crawlsuite.matching.queries.scores import claimants, is_scored
from crawlsuite.matching.queries.verdicts import decide, forget_pairs, hub_of_pair, learn_from_hub
from crawlsuite.matching.scorer import Scorer
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.database import lock, transaction
from crawlsuite.storage.locks import matching_lock
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE

REVIEW_SCORE = 0.3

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
    deletions: Deletions = field(default_factory=Deletions)

    def __str__(self) -> str:
        if not self.benchmarks:
            return f"Hub {self.hub_id} has no benchmarks to match."
        counts = (
            f"Hub {self.hub_id}: benchmarks {self.benchmarks}, products {self.products}, "
            f"newly embedded {self.embedded}, matches {self.pairs[MATCH]}, "
            f"in other sizes {self.pairs[OTHER_SIZE]}, to review {self.pairs[NEAR_MISS]}."
        )
        return " ".join([counts, *self.deletions.sentences()])


class Matcher:
    def __init__(self, settings: BaseSettings) -> None:
        self._limits = _limits(settings)
        self.vectors = Vectors(settings)
        self._scorer = Scorer(self.vectors, min(REVIEW_SCORE, self._limits.threshold))

    def match(self, hub_id: int, benchmark_ids: Collection[int] | None = None) -> MatchSummary:
        """Match these benchmarks of the hub, or all. It waits for any other match of the hub."""
        with lock(matching_lock(hub_id), wait=True):
            # The other benchmarks are rivals for a product, so the scores are kept for all.
            ours = self._scorer.benchmarks(hub_id, benchmarks_of(hub_id))
            ids = ours.snapshot.keys()
            wanted = ids & (ids if benchmark_ids is None else benchmark_ids)
            summary, embedded_before = MatchSummary(hub_id, len(wanted)), self.vectors.embedded
            if not wanted:
                return summary
            with processing(hub_id, wanted) as flag:
                for store_id in store_ids(hub_id):
                    products = products_on_sale(store_id)
                    summary.products += len(products)
                    self._scorer.update(ours, store_id, products, flag)
                summary.embedded = self.vectors.embedded - embedded_before
                summary.pairs, summary.deletions = replace_matches(hub_id, wanted, self._limits)
                record_matched(hub_id, ours.snapshot, wanted)
        return summary

    def review(self, benchmark_id: int, product_id: int, is_same: bool | None) -> Deletions:
        """Record a person's verdict, or with None take it back. The stored scores do the rest."""
        hub_id = hub_of_pair(benchmark_id, product_id)
        return self.review_all(hub_id, [(benchmark_id, product_id)], is_same)

    def review_all(self, hub_id: int, pairs: Collection[Ids], is_same: bool | None) -> Deletions:
        ours = {benchmark_id for benchmark_id, _ in pairs}
        affected = ours | claimants(product_id for _, product_id in pairs)
        with transaction():
            deletions = learn_from_hub(hub_id)
            decide(hub_id, dict.fromkeys(pairs, is_same))
            if not is_same:
                forget_pairs(pairs)
        if is_scored(hub_id):
            return deletions + replace_matches(hub_id, affected, self._limits)[1]
        return deletions + self.match(hub_id, ours).deletions


def _limits(settings: BaseSettings) -> Limits:
    rule = "MATCH_TOP_K must be a whole number from 1, and MATCH_THRESHOLD a number from 0 to 1."
    try:
        top_k, threshold = settings.getint("MATCH_TOP_K"), settings.getfloat("MATCH_THRESHOLD")
    except (TypeError, ValueError):
        raise CrawlsuiteError(rule) from None
    if top_k < 1 or not 0 <= threshold <= 1:
        raise CrawlsuiteError(rule)
    return Limits(top_k, threshold)

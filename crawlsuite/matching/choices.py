"""Which scored pairs are matches and which go to review, given what people have decided."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE

Ids = tuple[int, int]  # A benchmark's, then a product's.

REVIEWED = 3  # Pairs for each benchmark and store.
AFTER_REJECTION = "a likelier product of this store was rejected"
TAKEN = "it is confirmed as another of our products"


class Score(NamedTuple):
    crawler_id: int
    benchmark_id: int
    product_id: int
    score: float
    is_other_size: bool
    reason: str | None


class Choice(NamedTuple):
    kind: str
    score: float
    reason: str | None = None


class Limits(NamedTuple):
    top_k: int
    threshold: float


def choose(
    scores: Iterable[Score], decided: dict[Ids, bool], taken: Collection[int], limits: Limits
) -> dict[Ids, Choice]:
    """For the pairs with no verdict. `taken` are the products confirmed in their own size."""
    rejected: dict[tuple[int, int], float] = {}
    kept: Counter[tuple[int, int, str]] = Counter()
    choices = {}
    for one in sorted(scores, key=lambda one: (-one.score, one.product_id)):
        ids, place = (one.benchmark_id, one.product_id), (one.benchmark_id, one.crawler_id)
        if ids in decided:
            if not decided[ids]:
                rejected.setdefault(place, one.score)
            continue
        if one.score < limits.threshold:
            kind, reason = NEAR_MISS, one.reason
        elif one.score < rejected.get(place, 0):
            kind, reason = NEAR_MISS, AFTER_REJECTION
        elif one.product_id in taken and not one.is_other_size:
            kind, reason = NEAR_MISS, TAKEN
        else:
            kind, reason = OTHER_SIZE if one.is_other_size else MATCH, None
        kept[*place, kind] += 1
        if kept[*place, kind] <= (REVIEWED if kind == NEAR_MISS else limits.top_k):
            choices[ids] = Choice(kind, one.score, reason)
    return choices

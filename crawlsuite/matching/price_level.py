"""Whether two prices are too far apart for one product, in whatever currencies they are."""

import math
from statistics import median

from crawlsuite.extract.forest import Forest
from crawlsuite.matching.chances import Pairs, chances_of
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.index import Index

FAR_APART = 4  # Times. In the labelled sets, most matches beyond this were wrong.
LIKELY, FEW_PAIRS = 0.8, 3


def price_level(ours: Index, theirs: Index, sampled: tuple[Pairs, Pairs], alone: Forest) -> float:
    """Our usual price over theirs, which takes in the exchange rate. Few pairs cannot show it."""
    forth, back = (_likely(pairs, alone) for pairs in sampled)
    likely = {(item, other) for other, item in forth} | back
    ratios = (_ratios(ours.examples[item], theirs.examples[other]) for item, other in likely)
    known = [each[-1] for each in ratios if each]
    return median(known) if len(known) >= FEW_PAIRS else 1


def are_far_apart(ours: Entry, theirs: Entry, level: float) -> bool:
    gaps = (abs(math.log(ratio / level)) for ratio in _ratios(ours, theirs))
    return min(gaps, default=0) > math.log(FAR_APART)


def _likely(pairs: Pairs, alone: Forest) -> set[tuple[int, int]]:
    chosen = chances_of(alone, pairs.evidence) >= LIKELY
    return set(zip(pairs.items[chosen].tolist(), pairs.others[chosen].tolist(), strict=True))


def _ratios(ours: Entry, theirs: Entry) -> list[float]:
    """Of the packs' prices and then, where the sizes can be compared, of the unit prices."""
    if not ours.price or not theirs.price:
        return []
    ratio = abs(ours.price / theirs.price)
    if ours.size and theirs.size and ours.size.base_units == theirs.size.base_units:
        return [ratio, ratio * theirs.size.base_amount / ours.size.base_amount]
    return [ratio]

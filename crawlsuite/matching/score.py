"""How likely two entries are to mean one product, whatever their pack sizes.

Boosted trees judge each pair alone, then again beside its rivals. `scripts/train_match_model.py`
makes `model.npz` from Abt-Buy and Amazon-Google (Database Group Leipzig: Köpcke, Thor and Rahm),
Web Data Commons' product pairs (Primpeli, Peeters and Bizer) and our model-labelled tea set.
The file holds numbers only.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlsuite.extract.forest import Forest
from crawlsuite.matching.bags import Array, largest
from crawlsuite.matching.entries import same_size
from crawlsuite.matching.evidence import TRENDS, contradict, pair_evidence
from crawlsuite.matching.index import Index

PROBABLY_SAME = 0.8
HIGHEST_SCORE = 0.9999  # 1.0 is the mark of a match made by hand.
BY_SPELLING, BY_VECTOR, RIVALS = 12, 3, 3  # Neighbours that are looked at.
HOPELESS = 0.02  # A pair with a lower chance alone is dropped.
CONTRADICTED = 0.22  # The highest chance of a pair whose names plainly differ: a near miss.
FEW_ITEMS = 20
FAR_BEHIND = 0.4  # Of the best candidate's likeness in spelling.
ITEMS_AT_ONCE = 2000
RIVAL_TRENDS = [1, 1, 1, -1, -1, 1, *TRENDS]


Embed = Callable[[list[str]], NDArray[np.float32] | None]


class Scored(NamedTuple):
    benchmark: int
    product: int
    score: float
    same_size: bool | None
    reason: str | None


class Model(NamedTuple):
    alone: Forest
    among_rivals: Forest
    cut: float  # The chance from which accepting pairs gave the best F1.


class Pairs(NamedTuple):
    items: Array
    others: Array
    evidence: Array


@cache
def trained_model() -> Model:
    with (files(__package__) / "model.npz").open("rb") as file, np.load(file) as saved:
        arrays = [saved[name] for name in saved.files]
    return Model(Forest(*arrays[:3]), Forest(*arrays[3:6]), float(arrays[6]))


def find_matches(
    ours: Index, theirs: Index, wanted: list[int], floor: float, embed: Embed | None = None
) -> Iterator[Scored]:
    """Yield (benchmark's position, product's position, score, whether the sizes agree)."""
    if not len(theirs):
        return
    asked: dict[int, list[int]] = {}
    for benchmark in wanted:
        asked.setdefault(ours.item_of[benchmark], []).append(benchmark)
    model, items = trained_model(), np.array(sorted(asked), int)
    for first in range(0, len(items), ITEMS_AT_ONCE):
        pairs = candidates(ours, items[first : first + ITEMS_AT_ONCE], theirs)
        pairs = beside_rivals(ours, theirs, pairs, model.alone)
        chances = final_chances(ours, theirs, pairs, model.among_rivals)
        scores = np.interp(chances, (0, model.cut, 1), (0, PROBABLY_SAME, HIGHEST_SCORE)).round(4)
        for n in np.flatnonzero(scores >= floor):
            for benchmark in asked[pairs.items[n]]:
                size = ours.entries[benchmark].size
                for product in theirs.members[pairs.others[n]]:
                    agree = same_size(size, theirs.entries[product].size)
                    yield Scored(benchmark, product, float(scores[n]), agree, None)


def near(ours: Index, theirs: Index, products: list[int]) -> set[int]:
    """The positions of the benchmarks that these products could be candidates for."""
    if not len(ours):
        return set()
    others = np.unique(np.array([theirs.item_of[product] for product in products], int))
    _, items = ours.by_spelling.nearest(theirs.by_spelling, others, BY_SPELLING)
    return {member for item in items for member in ours.members[item]}


def candidates(ours: Index, items: Array, theirs: Index) -> Pairs:
    found = [theirs.by_spelling.nearest(ours.by_spelling, items, BY_SPELLING)]
    if ours.by_vector and theirs.by_vector:
        found.append(theirs.by_vector.nearest(ours.by_vector, items, BY_VECTOR))
    keys = np.unique(np.concatenate([asked * len(theirs) + near for asked, near in found]))
    items, others = np.divmod(keys, len(theirs))
    likeness = ours.by_spelling.cosines(items, theirs.by_spelling, others)
    is_close = likeness >= FAR_BEHIND * largest(items, likeness, len(ours))[items]
    items, others = items[is_close], others[is_close]
    return Pairs(items, others, pair_evidence(ours, items, theirs, others))


def beside_rivals(ours: Index, theirs: Index, pairs: Pairs, alone: Forest) -> Pairs:
    """The hopeful pairs, with how each stands against the best other pair of either item."""
    chances = chances_of(alone, pairs.evidence)
    is_hopeful = chances >= HOPELESS
    items, others, evidence, chances = (array[is_hopeful] for array in (*pairs, chances))
    claimed, claimants = ours.by_spelling.nearest(theirs.by_spelling, np.unique(others), RIVALS)
    claims = chances_of(alone, pair_evidence(ours, claimants, theirs, claimed))
    other_product = _best_other(items, others, chances, items, others)
    other_benchmark = _best_other(claimed, claimants, claims, others, items)
    margins = [_odds(chances) - _odds(rival) for rival in (other_product, other_benchmark)]
    columns = (chances, *margins, other_product, other_benchmark, np.minimum(*margins), evidence)
    return Pairs(items, others, np.column_stack(columns).astype(np.float32))


def final_chances(ours: Index, theirs: Index, pairs: Pairs, among_rivals: Forest) -> Array:
    alone, chances = pairs.evidence[:, 0], chances_of(among_rivals, pairs.evidence)
    # Among a few items, having no rival is no merit.
    fewest = min(len(ours), len(theirs))
    trust = fewest / (fewest + FEW_ITEMS)
    chances = np.minimum(chances, trust * chances + (1 - trust) * alone)
    differ = contradict(ours, pairs.items, theirs, pairs.others, pairs.evidence)
    return np.where(differ, CONTRADICTED * chances, chances)


def chances_of(forest: Forest, rows: Array) -> Array:
    return forest.chances(rows) if len(rows) else np.zeros(0)


def _best_other(groups: Array, members: Array, chances: Array, asked: Array, own: Array) -> Array:
    """The best chance in each asked group, among its members other than `own`."""
    size = max(groups.max(initial=0), asked.max(initial=0)) + 1
    best = largest(groups, chances, size, HOPELESS)
    leader = largest(groups, np.where(chances == best[groups], members, -1), size, -1)
    second = largest(groups, np.where(members == leader[groups], 0, chances), size, HOPELESS)
    return np.where(leader[asked] == own, second[asked], best[asked])


def _odds(chances: Array) -> Array:
    return np.asarray(np.log((chances + 1e-4) / (1 + 1e-4 - chances)))

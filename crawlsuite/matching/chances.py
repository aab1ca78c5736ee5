"""The chance that two items are one product, by their names: alone, then beside their rivals.

`scripts/train_match_model.py` makes `model.npz` from Abt-Buy and Amazon-Google (Database Group
Leipzig: Köpcke, Thor and Rahm), Web Data Commons' product pairs (Primpeli, Peeters and Bizer),
ProMap (Macková and Pilát) and our own model-labelled examples. The file holds numbers only.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from crawlsuite.extract.forest import Forest
from crawlsuite.matching.bags import Array, largest
from crawlsuite.matching.entries import same_size
from crawlsuite.matching.evidence import TRENDS, column, pair_evidence
from crawlsuite.matching.index import Index
from crawlsuite.matching.meaning import Embed

BY_SPELLING, BY_VECTOR, RIVALS = 10, 4, 4  # Neighbours that are looked at.
HOPELESS = 0.02  # A pair with a lower chance alone is dropped.
FAR_BEHIND = 0.4  # Of the best candidate's likeness in spelling.
CLOSE_ODDS = 1.0  # A rival whose log-odds are lower by no more than this fits as well.
USUAL_OVERLAP, FEW_ITEMS = 0.3, 10  # What is assumed, and how many items it takes to doubt it.
RIVAL_TRENDS = [1, 1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, 1, *TRENDS]
FOREIGN_WORDS = -len(TRENDS) - 1  # The column of a standing that holds `overlap`'s last number.


class Model(NamedTuple):
    alone: Forest
    among_rivals: Forest


class Pairs(NamedTuple):
    items: Array
    others: Array
    evidence: Array


class Standing(NamedTuple):
    """Pairs of packs with their rivals' evidence, and how our other items in that size fit."""

    pairs: Pairs
    our_packs: Array
    their_packs: Array
    fits: Array  # Whether the two may be of one size.
    equals: Array  # How many differ from this one only in what the product does not say.
    is_outdone: Array


class _Packs(NamedTuple):
    pairs: Pairs
    ours: Array
    theirs: Array
    chances: Array
    fits: Array


@cache
def trained_model() -> Model:
    with (files(__package__) / "model.npz").open("rb") as file, np.load(file) as saved:
        arrays = [saved[name] for name in saved.files]
    return Model(Forest(*arrays[:3]), Forest(*arrays[3:]))


def neighbours(asking: Index, items: Array, asked: Index, count: int) -> tuple[Array, Array]:
    """Pairs of one of `items` and an item of `asked` that is near in spelling or in meaning."""
    items_found, found = asked.by_spelling.nearest(asking.by_spelling, items, count)
    likeness = asking.by_spelling.cosines(items_found, asked.by_spelling, found)
    is_close = likeness >= FAR_BEHIND * largest(items_found, likeness, len(asking))[items_found]
    keys = (items_found * len(asked) + found)[is_close]
    if asking.by_vector and asked.by_vector:
        items_found, found = asked.by_vector.nearest(asking.by_vector, items, BY_VECTOR)
        keys = np.concatenate([keys, items_found * len(asked) + found])
    return np.divmod(np.unique(keys), len(asked))


def candidates(ours: Index, items: Array, theirs: Index, embed: Embed | None) -> Pairs:
    items, others = neighbours(ours, items, theirs, BY_SPELLING)
    return Pairs(items, others, pair_evidence(ours, items, theirs, others, embed))


def claims_on(
    ours: Index, theirs: Index, others: Array, embed: Embed | None, count: int = RIVALS
) -> Pairs:
    """Our items that could be these products, whether or not they are being matched."""
    others, items = neighbours(theirs, np.unique(others), ours, count)
    return Pairs(items, others, pair_evidence(ours, items, theirs, others, embed))


def hopeful(pairs: Pairs, alone: Forest) -> Pairs:
    is_hopeful = chances_of(alone, pairs.evidence) >= HOPELESS
    return Pairs(*(array[is_hopeful] for array in pairs))


def samples(ours: Index, theirs: Index, embed: Embed | None) -> tuple[Pairs, Pairs]:
    """The candidates of some items of each side."""
    return claims_on(theirs, ours, ours.sample, embed), claims_on(
        ours, theirs, theirs.sample, embed
    )


def overlap(sampled: tuple[Pairs, Pairs], alone: Forest) -> list[float]:
    """Roughly, the shares of the two catalogues that have a partner, the lower first.

    Where a store sells most of what we do, a fair likeness is the product. Where it sells
    little of it, the same likeness is a look-alike. Two languages hide an overlap, so the third
    number is the share of words that the other catalogue never uses.
    """
    shares, foreign = [], []
    for _, asked, evidence in sampled:
        items, place = np.unique(asked, return_inverse=True)
        best = largest(place, chances_of(alone, evidence), len(items))
        shares.append((best.sum() + USUAL_OVERLAP * FEW_ITEMS) / (len(items) + FEW_ITEMS))
        foreign.append(column(evidence, "least share_foreign"))
    words = np.concatenate(foreign)
    return [*sorted(shares), words.sum() / (len(words) + FEW_ITEMS)]


def beside_rivals(
    ours: Index, theirs: Index, pairs: Pairs, claims: Pairs, alone: Forest, shares: list[float]
) -> Standing:
    """How each pair of packs stands against the best other pair of either pack."""
    own, rival = _in_packs(ours, theirs, pairs, alone), _in_packs(ours, theirs, claims, alone)
    items, others, evidence = own.pairs
    chances, fits = own.chances, own.fits

    def other_product(values: Array) -> Array:
        return _best_other(own.ours, others, values, own.ours, others)

    def other_benchmark(values: Array) -> Array:
        return _best_other(rival.theirs, rival.pairs.items, values, own.theirs, items)

    # A pair in one size competes with those in that size, and a pair in two sizes with all.
    product = np.where(fits, other_product(chances * fits), other_product(chances))
    in_any_size = other_benchmark(rival.chances)
    benchmark = np.where(fits, other_benchmark(rival.chances * rival.fits), in_any_size)
    rivals = product, benchmark, in_any_size
    margins = [_odds(chances) - _odds(best) for best in rivals]
    leads = [
        column(evidence, name) - best
        for name in ("spelling", "meaning")
        for best in (
            other_product(column(evidence, name)),
            other_benchmark(column(rival.pairs.evidence, name)),
        )
    ]
    columns = (
        chances,
        *margins,
        *rivals,
        np.minimum(*margins[:2]),
        *leads,
        np.tile(shares, (len(items), 1)),
        evidence,
    )
    table = np.column_stack(columns).astype(np.float32)
    equals = _count_equals(ours, theirs, own, rival) * fits
    is_outdone = fits & (benchmark > chances)
    return Standing(Pairs(items, others, table), own.ours, own.theirs, fits, equals, is_outdone)


def chances_of(forest: Forest, rows: Array) -> Array:
    return forest.chances(rows) if len(rows) else np.zeros(0)


def _in_packs(ours: Index, theirs: Index, pairs: Pairs, alone: Forest) -> _Packs:
    """Each pair of items, once for every two of their packs."""
    row, our_packs = ours.packs.spread(pairs.items)
    again, their_packs = theirs.packs.spread(pairs.others[row])
    row, our_packs = row[again], our_packs[again]
    agree = (
        same_size(ours.pack_sizes[a], theirs.pack_sizes[b]) is not False
        for a, b in zip(our_packs.tolist(), their_packs.tolist(), strict=True)
    )
    chances = chances_of(alone, pairs.evidence)[row]
    repeated = Pairs(*(array[row] for array in pairs))
    return _Packs(repeated, our_packs, their_packs, chances, np.fromiter(agree, bool))


def _count_equals(ours: Index, theirs: Index, pairs: _Packs, claims: _Packs) -> Array:
    rivals: dict[int, dict[int, float]] = {}
    claimed = claims.pairs.items, claims.theirs, _odds(claims.chances)
    for item, pack, odds in zip(*(array[claims.fits] for array in claimed), strict=True):
        rivals.setdefault(pack, {})[item] = odds

    def count(item: int, other: int, pack: int, odds: float) -> int:
        stated = {term.key for term in theirs.terms[other]}
        own = {term.key for term in ours.terms[item]}
        close = (
            {term.key for term in ours.terms[rival]}
            for rival, rival_odds in rivals.get(pack, {}).items()
            if rival != item and rival_odds > odds - CLOSE_ODDS
        )
        return sum(words & stated == own & stated and not own <= words for words in close)

    items, others, _ = pairs.pairs
    return np.fromiter(map(count, items, others, pairs.theirs, _odds(pairs.chances)), int)


def _best_other(groups: Array, members: Array, chances: Array, asked: Array, own: Array) -> Array:
    """The best chance in each asked group, among its members other than `own`."""
    size = max(groups.max(initial=0), asked.max(initial=0)) + 1
    best = largest(groups, chances, size, HOPELESS)
    leader = largest(groups, np.where(chances == best[groups], members, -1), size, -1)
    second = largest(groups, np.where(members == leader[groups], 0, chances), size, HOPELESS)
    return np.where(leader[asked] == own, second[asked], best[asked])


def _odds(chances: Array) -> Array:
    return np.asarray(np.log((chances + 1e-4) / (1 + 1e-4 - chances)))

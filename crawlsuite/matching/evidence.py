"""What speaks for and against two items being one product, as numbers for the model."""

import math

import numpy as np

from crawlsuite.matching.bags import Array, largest
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.index import GRAM, Index
from crawlsuite.matching.vocabulary import CHOICE_MASKS

ASIDE_WEIGHT = 0.25
SHORT_NAME = 7  # Words. A longer name is padded with sales talk, so one word of it proves little.
FAIR_PRICE_RATIO = 2.2  # Up to here a price says nothing.
OTHER_CURRENCY_RATIO = 20

# Each measure is taken from both sides. 1: more of it can only speak for a match; -1: against.
_ONE_SIDED = {
    "share_found": 1,
    "share_exact": 1,
    "share_explained": 1,
    "weight_missing": -1,
    "rarest_missing": -1,
    "rarest_unexplained": -1,
    "missing_but_stocked": -1,
    "weight_found": 1,
    "rarest_found": 1,
    "first_found": 1,
    "numbers_missing": -1,
    "numbers_found": 1,
    "kinds_missing": -1,
    "flavour_missing": -1,
    "code_found": 1,
    "code_shared": 1,
    "codes_missing": -1,
    "code_likeness": 0,
    "words": 0,
}
TRENDS = [1, -1, *_ONE_SIDED.values(), *_ONE_SIDED.values()]


def pair_evidence(ours: Index, items: Array, theirs: Index, others: Array) -> Array:
    """A row for each pair. It is the same whichever side is the hub."""
    forth, back = _one_sided(ours, items, theirs, others), _one_sided(theirs, others, ours, items)
    prices = [
        _price_gap(ours.examples[item], theirs.examples[other])
        for item, other in zip(items.tolist(), others.tolist(), strict=True)
    ]
    cosines = ours.by_spelling.cosines(items, theirs.by_spelling, others)
    columns = (cosines, prices, np.minimum(forth, back), np.maximum(forth, back))
    return np.column_stack(columns).astype(np.float32)


def contradict(ours: Index, items: Array, theirs: Index, others: Array, evidence: Array) -> Array:
    """Whether a pair's names plainly differ, so that no lack of rivals can make it a match."""
    lower, upper = np.split(evidence[:, -2 * len(_ONE_SIDED) :].T, 2)
    both, either = (dict(zip(_ONE_SIDED, side, strict=True)) for side in (lower, upper))
    differ = (both["numbers_missing"] > 0) | (either["flavour_missing"] > 0.6)
    for mask in CHOICE_MASKS:
        first, second = ours.choices[items] & mask, theirs.choices[others] & mask
        differ |= (first > 0) & (second > 0) & (first & second == 0)
    return np.asarray(differ & (either["words"] <= SHORT_NAME) & (either["code_found"] == 0))


def _one_sided(ours: Index, items: Array, theirs: Index, others: Array) -> Array:
    """How much of each of our items is in the other item of its pair."""
    size = len(items)
    pair, at = ours.words.spread(items)
    words, other, is_number = ours.words.values[at], others[pair], ours.is_number[at]

    def total(values: Array) -> Array:
        return np.bincount(pair, values, size)

    exact = theirs.words.holds(other, words)
    sounds_alike = theirs.skeletons.holds(other, ours.skeletons.values[at])
    spelled = _share_spelled(ours, items, theirs, others, ours.word_lengths[at])
    exact |= (spelled == 1) & ~is_number
    found = np.where(exact | is_number, exact, np.maximum(0.8 * sounds_alike, spelled**2))
    in_category = theirs.categories.holds(other, words)
    explained = np.maximum(found, in_category | theirs.context.holds(other, words))
    stocked = theirs.words.rows_with(words)
    rarity = _rarity(ours.words.rows_with(words) + stocked, len(ours) + len(theirs))
    is_aside = ours.is_aside[at] | (
        (in_category | ours.categories.holds(items[pair], words)) & ~exact & (rarity < 0.5)
    )
    weight = rarity * np.where(is_aside, ASIDE_WEIGHT, 1)
    whole, missing = total(weight) + 1e-9, weight * (1 - found)
    measures = {
        "share_found": total(weight * found) / whole,
        "share_exact": total(weight * exact) / whole,
        "share_explained": total(weight * explained) / whole,
        "weight_missing": total(missing),
        "rarest_missing": largest(pair, missing, size),
        "rarest_unexplained": largest(pair, weight * (1 - explained), size),
        "missing_but_stocked": largest(pair, missing * (stocked > 0), size),
        "weight_found": total(weight * found),
        "rarest_found": largest(pair, weight * found, size),
        "first_found": total(explained * (at == ours.words.starts[items][pair])),
        "numbers_missing": total(is_number & ~exact),
        "numbers_found": total(weight * (is_number & exact)),
        "kinds_missing": total(ours.is_kind[at] * (1 - found)),
        "flavour_missing": largest(pair, ours.is_flavour[at] * (1 - found), size),
        "words": ours.words.sizes[items],
        **_code_measures(ours, items, theirs, others),
    }
    return np.column_stack([measures[name] for name in _ONE_SIDED])


def _share_spelled(ours: Index, items: Array, theirs: Index, others: Array, sizes: Array) -> Array:
    """For each word, the share of its letters that lie in a run which the other name has too."""
    pair, at = ours.letters.spread(items)
    begins_run = theirs.letters.holds(others[pair], ours.letters.values[at])
    begins_run &= at + GRAM <= ours.letters.starts[items + 1][pair]
    covered = begins_run.copy()
    for offset in range(1, GRAM):
        covered[offset:] |= begins_run[:-offset]
    word = np.repeat(np.arange(len(sizes)), sizes)
    return np.asarray(np.bincount(word, covered, len(sizes)) / sizes)


def _code_measures(ours: Index, items: Array, theirs: Index, others: Array) -> dict[str, Array]:
    """An SKU can only speak for a match: most differ simply because the shops do."""
    size = len(items)
    pair, at = ours.all_codes.spread(items)
    codes = ours.all_codes.values[at]
    uses = ours.all_codes.rows_with(codes) + theirs.all_codes.rows_with(codes)
    rarity = _rarity(uses, len(ours) + len(theirs))
    length_found = np.array(
        [
            len(code) * (code in theirs.code_text[other])
            for item, other in zip(items.tolist(), others.tolist(), strict=True)
            for code in ours.codes[item]
        ]
    )
    is_missing = (length_found == 0) & ours.named_codes.holds(items[pair], codes)
    gram_pair, gram_at = ours.code_grams.spread(items)
    alike = theirs.name_grams.holds(others[gram_pair], ours.code_grams.values[gram_at])
    grams = ours.code_grams.sizes[items]
    return {
        "code_found": largest(pair, rarity * np.minimum(length_found, 8), size),
        "code_shared": largest(pair, rarity * theirs.all_codes.holds(others[pair], codes), size),
        "codes_missing": largest(pair, rarity * is_missing, size),
        "code_likeness": np.where(
            grams, np.bincount(gram_pair, alike, size) / np.maximum(grams - 2, 1), -1
        ),
    }


def _rarity(uses: Array, items: int) -> Array:
    """1 for what only one pair has. A few items cannot show that a word is common."""
    items += 200
    return np.asarray(np.log(items / np.maximum(uses, 2)) / math.log(items / 2))


def _price_gap(first: Entry, second: Entry) -> float:
    if not first.price or not second.price:
        return 0
    ratio = abs(first.price / second.price)
    if first.size and second.size and first.size.base_units == second.size.base_units:
        ratio *= second.size.base_amount / first.size.base_amount
    elif first.size or second.size:
        return 0
    ratio = max(ratio, 1 / ratio)
    return math.log(ratio) if FAIR_PRICE_RATIO < ratio < OTHER_CURRENCY_RATIO else 0

"""What answers each word of a name in the other name: its spelling, its place or its meaning."""

from typing import NamedTuple

import numpy as np

from crawlsuite.matching.bags import Array, largest
from crawlsuite.matching.index import GRAM, Index
from crawlsuite.matching.meaning import Embed, likeness

COMPOUND = 9  # Letters.


class Words(NamedTuple):
    """Every word of one side's items, with how far the other item of its pair has it."""

    pair: Array
    at: Array  # Its place among the side's words.
    exact: Array
    found: Array  # From 0 to 1, by spelling.
    is_replaced: Array
    alike: Array  # From 0 to 1, by meaning.


def find_counterparts(
    ours: Index, items: Array, theirs: Index, others: Array, embed: Embed | None
) -> tuple[Words, Words]:
    mine, yours = _find_words(ours, items, theirs, others), _find_words(theirs, others, ours, items)
    mine, yours = _find_replaced(ours, mine, theirs, yours)
    return _find_meanings(ours, mine, theirs, yours, embed) if embed else (mine, yours)


def _find_words(ours: Index, items: Array, theirs: Index, others: Array) -> Words:
    pair, at = ours.words.spread(items)
    other, is_number = others[pair], ours.is_number[at]
    spelled = _share_spelled(ours, items, theirs, others, ours.word_lengths[at])
    exact = theirs.words.holds(other, ours.words.values[at]) | ((spelled == 1) & ~is_number)
    exact |= theirs.all_codes.holds(other, ours.in_code[at])
    alike = theirs.skeletons.holds(other, ours.skeletons.values[at])
    alike |= theirs.roots.holds(other, ours.roots.values[at])
    found = np.where(exact | is_number, exact, np.maximum(0.8 * alike, spelled**2))
    return Words(pair, at, exact, found, np.zeros(len(at), bool), np.zeros(len(at)))


def _find_replaced(ours: Index, mine: Words, theirs: Index, yours: Words) -> tuple[Words, Words]:
    """A word is replaced where the other name has its own in that place: beside the same word."""

    def places(side: Index, words: Words) -> tuple[Array, Array]:
        values = side.words.values[words.at]
        is_open = (words.found < 0.5) & side.has_meaning[words.at]
        keys = [(2 * words.pair + (step > 0)) << 32 | np.roll(values, step) for step in (-1, 1)]
        counts = [is_open & (np.roll(words.pair, step) == words.pair) for step in (-1, 1)]
        return np.array(keys), np.array(counts)

    (left, is_left), (right, is_right) = places(ours, mine), places(theirs, yours)
    return (
        mine._replace(is_replaced=np.logical_or(*is_left & np.isin(left, right[is_right]))),
        yours._replace(is_replaced=np.logical_or(*is_right & np.isin(right, left[is_left]))),
    )


def _find_meanings(
    ours: Index, mine: Words, theirs: Index, yours: Words, embed: Embed
) -> tuple[Words, Words]:
    """For each word that the other name lacks, its likeness to the nearest word left over there."""
    left = np.flatnonzero(~mine.exact & ours.has_meaning[mine.at])
    right = np.flatnonzero(~yours.exact & theirs.has_meaning[yours.at])
    starts, ends = (np.searchsorted(yours.pair[right], mine.pair[left] + n) for n in (0, 1))
    counts = ends - starts
    left = np.repeat(left, counts)
    right = right[np.arange(len(left)) + np.repeat(ends - np.cumsum(counts), counts)]
    firsts, seconds = ours.written_at[mine.at[left]], theirs.written_at[yours.at[right]]
    alike = likeness(embed, ours.written + theirs.written, firsts, seconds + len(ours.written))
    # Two words that both catalogues use are a choice, as beef and lamb are, and no translation.
    is_shared = theirs.words.rows_with(ours.words.values[mine.at])[left] > 0
    is_shared &= ours.words.rows_with(theirs.words.values[yours.at])[right] > 0
    alike = np.where(is_shared, alike**3, alike)
    # A word is the translation of one word only, unless it is a compound: Katzenfutter.
    best = largest(left, alike, len(mine.at)), largest(right, alike, len(yours.at))
    letters = np.maximum(ours.word_lengths[mine.at[left]], theirs.word_lengths[yours.at[right]])
    is_mutual = alike >= np.maximum(best[0][left], best[1][right])
    alike = np.where(is_mutual | (letters >= COMPOUND), alike, alike / 2)
    return (
        mine._replace(alike=largest(left, alike, len(mine.at))),
        yours._replace(alike=largest(right, alike, len(yours.at))),
    )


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

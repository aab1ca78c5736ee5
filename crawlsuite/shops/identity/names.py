"""Tells a retitled product from another one, by the words that are rare in its shop."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from math import log

_WORD = re.compile(r"[^\W\d_]+|\d+")
_MAX_WORDS = 40
_FEW_NAMES = 10


def words_of(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(name.casefold())[:_MAX_WORDS])


class Names:
    def __init__(self, names: Iterable[str], *, is_whole_shop: bool = True) -> None:
        distinct = set(names)
        self._total = len(distinct)
        self._is_scant = not is_whole_shop and self._total <= _FEW_NAMES
        self._bearers = Counter(word for name in distinct for word in words_of(name))

    def likeness(self, one: str, other: str) -> float:
        """From 0 to 1. A new title adds or drops words, while another product replaces them."""
        ours, theirs = words_of(one), words_of(other)
        return max(self._kept(ours, theirs), self._kept(theirs, ours))

    def _kept(self, words: frozenset[str], among: frozenset[str]) -> float:
        weights = {word: self._weight(word) for word in words}
        kept = (weight for word, weight in weights.items() if _is_among(word, among))
        return sum(kept) / (sum(weights.values()) or 1)

    def _weight(self, word: str) -> float:
        """Among a few names, a word would seem common just for being in the old and the new one."""
        if self._is_scant:
            return len(word) / max(1, self._bearers[word] - 1)
        return log((self._total + 1) / (self._bearers[word] or 1))


def replaces_words(one: str, other: str) -> bool:
    """Whether each name has a word that the other lacks."""
    ours, theirs = words_of(one), words_of(other)
    sides = (ours, theirs), (theirs, ours)
    return not any(all(_is_among(word, among) for word in words) for words, among in sides)


def _is_among(word: str, words: frozenset[str]) -> bool:
    """A mended spelling or a plural is the same word. Another number is not."""
    return word in words or (word.isalpha() and bool(get_close_matches(word, words, 1, 0.8)))

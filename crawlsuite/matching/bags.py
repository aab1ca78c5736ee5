"""Many short lists of hashes in flat arrays, so that all pairs are compared at once."""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Bags:
    """Row n holds values[starts[n] : starts[n + 1]], which are 32-bit hashes."""

    def __init__(self, values: Array, sizes: Array) -> None:
        self.values, self.sizes = values.astype(np.uint32), sizes
        self.starts = np.concatenate(([0], np.cumsum(sizes)))
        self._keys = np.sort(self.owners() << 32 | self.values)
        distinct = self._keys[np.diff(self._keys, prepend=-1) != 0]
        self._known, self._counts = np.unique(distinct.astype(np.uint32), return_counts=True)

    @classmethod
    def of_words(cls, rows: Sequence[Sequence[str]]) -> "Bags":
        return cls(hashes(word for row in rows for word in row), lengths(rows))

    @classmethod
    def of_grams(cls, texts: Sequence[str], width: int) -> "Bags":
        """A gram begins at every character. The last ones of a text run into padding."""
        padding = "\0" * (width - 1)
        encoded = (padding.join(texts) + padding).encode("utf-32-le", "replace")
        letters, sizes = np.frombuffer(encoded, np.uint32), lengths(texts)
        firsts = np.arange(sizes.sum()) + np.repeat(np.arange(len(texts)) * (width - 1), sizes)
        grams = np.zeros(len(firsts), np.uint64)
        for offset in range(width):
            grams = (grams + letters[firsts + offset]) * _MIXER
        return cls(grams >> np.uint64(32), sizes)

    def owners(self) -> Array:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def spread(self, rows: Array) -> tuple[Array, Array]:
        """For every value of these rows: its row's place in `rows`, and its own in `values`."""
        sizes = self.sizes[rows]
        place = np.repeat(np.arange(len(rows)), sizes)
        return place, np.arange(len(place)) + (self.starts[rows] - np.cumsum(sizes) + sizes)[place]

    def holds(self, rows: Array, values: Array) -> Array:
        return _count(self._keys, rows << 32 | values) > 0

    def rows_with(self, values: Array) -> Array:
        """How many rows hold each value."""
        return _count(self._known, values, self._counts)


def hashes(words: Iterable[str]) -> Array:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def joined(firsts: Array, seconds: Array) -> Array:
    """One hash for each two."""
    both = firsts.astype(np.uint64) << np.uint64(32) | seconds
    return np.asarray(both * _MIXER >> np.uint64(32), np.uint32)


def lengths(rows: Sequence[Sequence[object]]) -> Array:
    return np.fromiter(map(len, rows), np.int64, len(rows))


def largest(groups: Array, values: Array, size: int, empty: float = 0) -> Array:
    result = np.full(size, empty, float)
    np.maximum.at(result, groups, values.astype(float))
    return result


def _count(known: Array, values: Array, counts: Array | None = None) -> Array:
    if not len(known):
        return np.zeros(len(values), int)
    at = np.minimum(np.searchsorted(known, values), len(known) - 1)
    found: Array = known[at] == values
    return found if counts is None else found * counts[at]

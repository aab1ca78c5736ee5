"""Rows as they were when they were last scored, in 24 bytes each, and what has changed since."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self
from zlib import crc32

PRICE = 5  # Its place in a row.
_TELLING_MOVE = 1.25  # A smaller change of price does not alter which product this is.


class Mark(NamedTuple):
    checksum: float  # Of all but the price.
    price: float


class Snapshot(dict[int, Mark]):
    @classmethod
    def of(cls, rows: Iterable[Sequence[Any]]) -> Self:
        def checksum(row: Sequence[Any]) -> int:
            return crc32("\0".join(map(str, (*row[:PRICE], *row[PRICE + 1 :]))).encode())

        return cls((row[0], Mark(checksum(row), row[PRICE] or 0)) for row in rows)

    @classmethod
    def load(cls, saved: bytes) -> Self:
        numbers = array("d", saved)
        marks = map(Mark, numbers[1::3], numbers[2::3])
        return cls(zip(map(int, numbers[::3]), marks, strict=True))

    def dump(self) -> bytes:
        return array("d", (n for id_, mark in self.items() for n in (id_, *mark))).tobytes()

    def changed_since(self, old: Self) -> set[int]:
        """The ids that are new, gone or different."""
        differing = {id_ for id_, mark in self.items() if mark != old.get(id_)}
        changed = {id_ for id_ in differing if id_ not in old or _matters(old[id_], self[id_])}
        return changed | (old.keys() - self.keys())

    def after(self, old: Self, changed: set[int]) -> Self:
        """Rows that are not scored again keep their old marks, so that small moves add up."""
        return type(self)((id_, m if id_ in changed else old[id_]) for id_, m in self.items())


def _matters(old: Mark, new: Mark) -> bool:
    low, high = sorted((old.price, new.price))
    return old.checksum != new.checksum or high > _TELLING_MOVE * low

"""Tells a person's removal of a match from a wholesale wipe, which is no verdict."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

FEW = 3  # Up to this many rows of a hub or a store may all have been removed by hand.


class Written(NamedTuple):
    """A match that we left in the hub's table."""

    benchmark_id: int
    product_id: int
    store_id: int
    is_gone: bool


def removed_by_hand(rows: Sequence[Written]) -> list[Written]:
    gone = [row for row in rows if row.is_gone]
    if len(gone) == len(rows) > 1 or len(gone) > max(FEW, len(rows) / 2):
        return []
    had, lost = (Counter(row.benchmark_id for row in some) for some in (rows, gone))
    store_had, store_lost = (Counter(row.store_id for row in some) for some in (rows, gone))
    return [
        row
        for row in gone
        if not lost[row.benchmark_id] == had[row.benchmark_id] > 1
        and not store_lost[row.store_id] == store_had[row.store_id] > FEW
    ]

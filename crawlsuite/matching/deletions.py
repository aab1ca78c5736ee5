"""Tells a person's removal of a match from a wholesale wipe, which is no verdict."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

FEW = 3  # Up to this many may be all of a store's rows, and still have been removed by hand.
MANY = 10  # Over this many, if they are most of a hub's, were not.


class Written(NamedTuple):
    """A match that we left in the hub's table."""

    benchmark_id: int
    product_id: int
    store_id: int
    is_gone: bool


def removed_by_hand(rows: Sequence[Written]) -> list[Written]:
    gone = [row for row in rows if row.is_gone]
    if len(gone) == len(rows) > 1 or len(gone) > max(MANY, len(rows) / 2):
        return []
    had, lost = (Counter(row.benchmark_id for row in some) for some in (rows, gone))
    store_had, store_lost = (Counter(row.store_id for row in some) for some in (rows, gone))
    return [
        row
        for row in gone
        if not lost[row.benchmark_id] == had[row.benchmark_id] > 1
        and not store_lost[row.store_id] == store_had[row.store_id] > FEW
    ]

"""Cuts a ruling into parts that each leave the store sound, whether or not the next follows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crawlsuite.shops.judge.ruling import Ruling, Write
from crawlsuite.shops.rows import GONE, Row, Stored

PART_SIZE = 500


@dataclass
class Part:
    writes: list[Write] = field(default_factory=list)
    marks: dict[Row, str] = field(default_factory=dict)
    removals: list[Row] = field(default_factory=list)
    gone: list[Row] = field(default_factory=list)  # Removed before, and not back.
    doubles: dict[Row, Row] = field(default_factory=dict)  # Each gives way to that one.


def parts_of(stored: Stored, ruling: Ruling) -> list[Part]:
    """A page's variants are in one part. So are pages between which an address or a row passes."""
    successors = {write.old: write.row for write in ruling.writes if write.old}
    doubles = {row: write.row for row, write in ruling.doubles.items()}
    gone = [row for row in stored.rows if row.status == GONE and row not in successors]
    rows = (*(write.row for write in ruling.writes), *ruling.marks, *ruling.removals, *gone)
    links = ((old.page, new.page) for old, new in (*successors.items(), *doubles.items()))

    parts: list[Part] = []
    part_of: dict[str, Part] = {}
    room = 0
    for pages in _linked_pages((row.page for row in rows), links):
        if room <= 0:
            parts.append(Part())
            room = PART_SIZE
        part_of |= dict.fromkeys(pages, parts[-1])
        room -= len(pages)

    for write in ruling.writes:
        part_of[write.row.page].writes.append(write)
    for row, status in ruling.marks.items():
        part_of[row.page].marks[row] = status
    for row in ruling.removals:
        part_of[row.page].removals.append(row)
    for row in gone:
        part_of[row.page].gone.append(row)
    for row, kept in doubles.items():
        part_of[row.page].doubles[row] = kept
    return parts


def _linked_pages(pages: Iterable[str], links: Iterable[tuple[str, str]]) -> Iterator[set[str]]:
    neighbours = defaultdict(list)
    for one, other in links:
        if one != other:
            neighbours[one].append(other)
            neighbours[other].append(one)
    seen: set[str] = set()
    for page in (*pages, *neighbours):
        group, waiting = set(), [page]
        while waiting:
            if (page := waiting.pop()) not in seen:
                seen.add(page)
                group.add(page)
                waiting += neighbours.get(page, ())
        if group:
            yield group

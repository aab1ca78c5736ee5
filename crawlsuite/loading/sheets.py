"""Finds a file's header, and which of its columns holds what."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import Cell, Line, plain, tidied
from crawlsuite.extract.tables import Reading, readings_of
from crawlsuite.loading.layouts import Layout

HEADER_WITHIN = 50  # Rows. A title and notes may stand above the header.
MAX_ROWS = 500_000

Chosen = Mapping[str, str]  # The titles that the user has given to fields. A blank one means none.


class Kind(NamedTuple):
    """What a file is loaded as."""

    name: str
    fields: Collection[str]
    layouts: Sequence[type[Layout]]  # The first that fits serves.
    needs_header: bool = True


@dataclass
class Sheet:
    path: Path
    reading: Reading
    start: int  # The header's row.
    header: Sequence[Cell]
    layout: type[Layout]
    columns: dict[str, int]  # Where each field is.
    unread_sheets: list[str]

    def lines(self) -> Iterator[Line]:
        """Those below the header, less blank ones and repeats of the header."""
        count = 0
        for number, cells in self.reading.lines():
            if number > self.start and cells != self.header and cells.count("") < len(cells):
                if (count := count + 1) > MAX_ROWS:
                    raise CrawlsuiteError(f"{self.path} has over {MAX_ROWS:,} rows. Split it.")
                yield number, cells

    def named(self, cells: Sequence[Cell]) -> dict[str, Cell]:
        """The known cells that hold something."""
        return {f: cells[i] for f, i in self.columns.items() if i < len(cells) and cells[i] != ""}

    def untidy_cells(self, fields: Collection[str]) -> dict[int, dict[str, str]]:
        """By row, those cells of `fields` that `lines` gives otherwise than they are written."""
        found: dict[int, dict[str, str]] = defaultdict(dict)
        for number, cells in self.reading.lines(as_written=True) if fields else ():
            for field, cell in self.named(cells).items():
                if field in fields and isinstance(cell, str) and cell != tidied(cell):
                    found[number][field] = cell
        return found

    def title(self, field: str) -> str:
        return str(self.header[self.columns[field]]) if field in self.columns else ""

    def unused_columns(self) -> list[str]:
        used = self.columns.values()
        return [str(title) for i, title in enumerate(self.header) if title and i not in used]


def read_sheet(path: Path, kind: Kind, encoding: str, chosen: Chosen) -> Sheet:
    """Of all sheets or delimiters, take the one whose header has the most known columns."""
    readings = readings_of(path, encoding)
    headers = [
        ((len(found), -n if reading.sheet else len(cells)), reading, number, cells)
        for n, reading in enumerate(readings)
        for number, cells in reading.top(HEADER_WITHIN)
        if (found := _candidates(cells, kind, chosen)).get("name")
    ]
    if headers:
        _, reading, start, header = max(headers, key=lambda found: found[0])
    elif chosen.get("name"):
        raise CrawlsuiteError(f"{path} has no column titled {chosen['name']!r}.")
    elif kind.needs_header or not readings:
        raise CrawlsuiteError(
            f"{path} has no column for name. One of its first {HEADER_WITHIN} rows must be a "
            "header with the title name, Название or Наименование, or use --column name=TITLE."
        )
    else:
        reading, start, header = readings[0], 0, ["name"]
    columns = {}
    for field, places in _candidates(header, kind, chosen).items():
        if not places:
            titles = ", ".join(str(title) for title in header if title != "")
            raise CrawlsuiteError(f"{path} has no column titled {chosen[field]!r}, only: {titles}.")
        if len(places) > 1:
            raise CrawlsuiteError(
                f"{path} has two columns for {field}: {header[places[0]]!r} and "
                f"{header[places[1]]!r}. Rename one, or choose with --column {field}=TITLE."
            )
        columns[field] = places[0]
    others = [
        other.sheet
        for other in readings
        if other.sheet != reading.sheet and any(any(row) for _, row in other.top(HEADER_WITHIN))
    ]
    return Sheet(path, reading, start, header, _layout(header, kind), columns, others)


def _layout(header: Sequence[Cell], kind: Kind) -> type[Layout]:
    return next(layout for layout in kind.layouts if layout.fits(header))


def _candidates(header: Sequence[Cell], kind: Kind, chosen: Chosen) -> dict[str, list[int]]:
    """The places that each field may have, were this row the header."""
    given = {
        field: [place for place, cell in enumerate(header) if _spelling(cell) == _spelling(title)]
        for field, title in chosen.items()
        if title
    }
    taken = {place for places in given.values() for place in places}
    free = ["" if place in taken else cell for place, cell in enumerate(header)]
    layout = _layout(header, kind)
    fields = {*kind.fields, *layout.own_fields} - chosen.keys()
    if "price" in chosen:  # Then no sale price may take its place unasked.
        fields.discard("sale_price")
    return layout.titles.candidates(free, fields) | given


def _spelling(title: Cell) -> list[str]:
    return plain(str(title)).casefold().split()

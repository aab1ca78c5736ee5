"""The column of addresses in a CSV or XLSX file that has other columns too."""

import re
from collections import Counter
from pathlib import Path

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.tables import Reading, readings_of
from crawlsuite.extract.urls import LINK_TITLES, as_typed, is_web_url

_SAMPLE = 200  # Rows.


def links_in_table(path: Path, encoding: str) -> list[str] | None:
    """None if no column of it stands beside another: each line is then one address."""
    readings = readings_of(path, encoding)
    best = max(readings, key=_fit, default=None)
    if best is None or not (best.sheet or _has_columns(best, path)):
        return None
    rows = _rows(best)
    counts = Counter(n for row in rows for n, cell in enumerate(row) if as_typed(cell))
    if not counts:
        raise CrawlsuiteError(f"{path} has no column of addresses.")
    columns = [n for n, count in counts.items() if 2 * count >= max(counts.values())]
    first = next(n for n, row in enumerate(rows) if any(map(as_typed, row)))
    titled = {
        n for row in rows[:first] for n, cell in enumerate(row) if cell.lower() in LINK_TITLES
    }
    in_full = {n for row in rows for n, cell in enumerate(row) if is_web_url(cell)}
    for likelier in (titled, in_full):  # `report.pdf` and a site's name pass for addresses too.
        columns = [n for n in columns if n in likelier] or columns
    if len(columns) > 1:
        raise CrawlsuiteError(f"{path} has several columns of addresses. Title the right one url.")
    cells = (row[columns[0] :][:1] for _, row in best.lines())
    return [str(cell[0]) for n, cell in enumerate(cells) if n >= first and cell]


def _rows(reading: Reading) -> list[list[str]]:
    return [list(map(str, cells)) for _, cells in reading.top(_SAMPLE)]


def _fit(reading: Reading) -> tuple[int, int, int]:
    """Under the right delimiter, the rows are alike, and their addresses stand alone."""
    rows = [row for row in _rows(reading) if any(row)]
    addresses = sum(any(as_typed(cell) and " " not in cell for cell in row) for row in rows)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return addresses, max(widths.values(), default=0), max(widths, default=0)


def _has_columns(reading: Reading, path: Path) -> bool:
    """An address may hold a comma, so a text file is a table only if it plainly looks like one."""
    rows = [row for row in _rows(reading) if any(row) and not row[0].startswith("#")]
    if not rows or 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return False
    has_titles = len(rows[0]) > 1 and not any(map(as_typed, rows[0]))
    is_prose = any(re.search(r"\s", cell) for row in rows for cell in row[1:])
    is_even = len({len(row) for row in rows}) == 1 and path.suffix.lower() in (".csv", ".tsv")
    return has_titles or is_prose or is_even or not as_typed(rows[-1][0])

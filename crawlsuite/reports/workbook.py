"""Writes an export as an Excel workbook, and says what Excel could not hold."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from crawlsuite.extract.cells import LIST_SEPARATOR
from crawlsuite.reports.queries.exports import Export

SHEET_ROWS = 1_048_575  # Below the header.
CELL_LENGTH = 32_767  # In UTF-16 units, so an emoji counts twice.
CELLS_NAMED = 5

_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACED = "Control characters became spaces"
_CUT = f"Text was cut to Excel's {CELL_LENGTH:,} characters"


def write_xlsx(export: Export, path: Path) -> list[str]:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    altered = _Alterations()
    try:
        with book:
            sheet = _add_sheet(book, export)
            for index, row in enumerate(export.rows):
                if index and index % SHEET_ROWS == 0:
                    sheet = _add_sheet(book, export)
                line = index % SHEET_ROWS + 1
                for column, value in enumerate(row):
                    if isinstance(value, int | float):
                        sheet.write(line, column, value)
                    elif value:
                        text = LIST_SEPARATOR.join(value) if isinstance(value, list) else str(value)
                        text = altered.fit(text, export.columns[column], index + 1)
                        sheet.write_string(line, column, text)
            sheets = len(book.worksheets())
            if export.add_sheet:
                export.add_sheet(book)
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError that it wraps.
    notes = altered.notes()
    if sheets > 1:
        notes.append(f"A sheet holds {SHEET_ROWS:,} rows, so the file has {sheets} sheets.")
    return notes


def legible(text: str) -> str:
    return _ILLEGAL.sub(" ", text)


def _add_sheet(book: Any, export: Export) -> Any:
    sheet = book.add_worksheet()
    sheet.set_column(0, len(export.columns) - 1, 18)
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, export.columns, book.add_format({"bold": True}))
    return sheet


class _Alterations:
    def __init__(self) -> None:
        self.counts: dict[str, int] = defaultdict(int)
        self.first: dict[str, list[str]] = defaultdict(list)

    def fit(self, text: str, column: str, record: int) -> str:
        text, spaced = _ILLEGAL.subn(" ", text)
        if spaced:
            self._record(_SPACED, column, record)
        if (
            len(text) > CELL_LENGTH // 2
            and len(units := text.encode("utf-16-le")) > 2 * CELL_LENGTH
        ):
            self._record(_CUT, column, record)
            return units[: 2 * (CELL_LENGTH - 1)].decode("utf-16-le", "ignore") + "…"
        return text

    def notes(self) -> list[str]:
        return [
            f"{what} in {count} of the cells ({', '.join(self.first[what])}"
            f"{', …' if count > CELLS_NAMED else ''}). CSV and JSON keep the text as it is."
            for what, count in self.counts.items()
        ]

    def _record(self, what: str, column: str, record: int) -> None:
        self.counts[what] += 1
        if self.counts[what] <= CELLS_NAMED:
            self.first[what].append(f"{column} of record {record}")

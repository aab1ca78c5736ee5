"""Reads a CSV or XLSX table as people save it."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import unguard_formula

Cell = str | float
Line = tuple[int, Sequence[Cell]]  # Its number in the file, and its cells.

HEADER_WITHIN = 50  # Rows. A title and notes may stand above the header.
DELIMITERS = ",;\t|"


@dataclass
class Sheet:
    header: Sequence[Cell]
    columns: dict[str, int]  # Where each known column is.
    lines: list[Line]  # Those below the header, less blank ones and repeats of the header.

    def unused_columns(self) -> list[str]:
        used = self.columns.values()
        return [str(title) for i, title in enumerate(self.header) if title and i not in used]


def read_sheet(
    path: Path, titles: Mapping[str, str], required: Collection[str], encoding: str
) -> Sheet:
    """`titles` maps each lower-case title to its column. The first sheet with a header is read."""
    data = path.read_bytes()
    readings = _xlsx(path, data) if data.startswith(b"PK\3\4") else _csv(path, data, encoding)
    missing = set(required)
    for lines in readings:
        for _, header in islice(lines, HEADER_WITHIN):
            named = [titles.get(_title(cell)) for cell in header]
            columns = {column: i for i, column in enumerate(named) if column}
            missing = min(missing, set(required) - columns.keys(), key=len)
            if missing:
                continue
            if twice := [column for column in columns if named.count(column) > 1]:
                raise CrawlsuiteError(f"{path} has two columns for {twice[0]}. Keep one.")
            body = [
                (number, cells)
                for number, cells in lines
                if cells != header and any(cell != "" for cell in cells)
            ]
            return Sheet(header, columns, body)
    raise CrawlsuiteError(
        f"{path} has no column for {', '.join(sorted(missing))}. "
        f"It needs a header row with {', '.join(required)}."
    )


def _title(cell: Cell) -> str:
    """`Цена, руб.` and `Price (RUB)` name their column before the punctuation."""
    return re.split(r"[,(:*]", str(cell).casefold().replace("ё", "е"))[0].strip()


def _csv(path: Path, data: bytes, encoding: str) -> Iterator[Iterator[Line]]:
    """One reading for each delimiter: the right one is that which yields the header."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise CrawlsuiteError(f"There is no encoding called {encoding}.") from None
    except UnicodeError:
        raise CrawlsuiteError(
            f"{path} is neither XLSX nor text in {encoding}. Save it as XLSX or CSV UTF-8, "
            "or name its encoding, as in --encoding cp1251."
        ) from None
    for delimiter in DELIMITERS:
        yield _csv_lines(path, text.removeprefix("\ufeff"), delimiter)


def _csv_lines(path: Path, text: str, delimiter: str) -> Iterator[Line]:
    # A sentinel row shows an unclosed quote, which would swallow the rows after it unnoticed.
    stream = io.StringIO(f"{text}\n\0", newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\n\0"):
                raise csv.Error("a quotation mark is never closed")
            yield number, [unguard_formula(_tidy(cell)) for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise CrawlsuiteError(f"{path}, row {number}: {error}.") from None


def _xlsx(path: Path, data: bytes) -> Iterator[Iterator[Line]]:
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # Some programs record a wrong size.
            rows = [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
            yield enumerate(rows, 1)
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises.
        raise CrawlsuiteError(f"{path} is not a readable XLSX file: {error}") from error


def _shown(value: object, number_format: str | None) -> Cell:
    from openpyxl.utils.escape import unescape

    if isinstance(value, int | float) and not isinstance(value, bool):
        if re.fullmatch("00+", number_format or "") and value == int(value):
            return str(int(value)).zfill(len(number_format or ""))  # A SKU's leading zeros.
        return value
    return "" if value is None else _tidy(unescape(str(value)))


def _tidy(text: str) -> str:
    return text.replace("\0", "").replace("\xa0", " ").strip()

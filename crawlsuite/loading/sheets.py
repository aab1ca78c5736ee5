"""Reads a CSV or XLSX table as people save it."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import unguard_formula
from crawlsuite.loading.titles import Titles

Cell = str | float
Line = tuple[int, Sequence[Cell]]  # Its number in the file, and its cells.
Reading = tuple[str, Callable[[], Iterator[Line]]]  # A sheet's name, and its lines.

HEADER_WITHIN = 50  # Rows. A title and notes may stand above the header.
DELIMITERS = ";,\t|"  # One column is split by the first, since names often hold commas.
MAX_ROWS = 500_000
MAX_MEGABYTES = 200  # Of a workbook, once unpacked.
UNCALCULATED = "\0"  # No cell's text holds this.
FORMULA_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
FORMULA_ERRORS |= {"#Н/Д", "#ССЫЛКА!", "#ЗНАЧ!", "#ИМЯ?", "#ДЕЛ/0!", "#ЧИСЛО!", "#ПУСТО!"}


@dataclass
class Sheet:
    header: Sequence[Cell]
    columns: dict[str, int]  # Where each known column is.
    lines: list[Line]  # Those below the header, less blank ones and repeats of the header.
    unread_sheets: list[str]

    def unused_columns(self) -> list[str]:
        used = self.columns.values()
        return [str(title) for i, title in enumerate(self.header) if title and i not in used]

    def title(self, column: str) -> str:
        return str(self.header[self.columns[column]]) if column in self.columns else ""

    def named(self, cells: Sequence[Cell]) -> dict[str, Cell]:
        """The known cells that hold something."""
        if any(cell != "" for cell in cells[len(self.header) :]):
            raise ValueError(
                "it has more cells than the header; quote text that holds the delimiter"
            )
        named = {c: cells[i] for c, i in self.columns.items() if i < len(cells) and cells[i] != ""}
        for column, cell in named.items():
            if cell == UNCALCULATED:
                raise ValueError(
                    f"{column} is a formula with no saved value; "
                    "open the file in a spreadsheet and save it"
                )
            if cell in FORMULA_ERRORS:
                raise ValueError(f"{column} is the formula error {cell}")
        return named


def read_sheet(path: Path, titles: Titles, encoding: str, *, needs_header: bool = True) -> Sheet:
    """Of all sheets or delimiters, take the one whose header has the most known columns."""
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 10**6 + 1)
    _check_size(path, len(data))
    readings = _xlsx(path, data) if data.startswith(b"PK\3\4") else _csv(path, data, encoding)
    headers = [
        ((len(known), -n if name else len(cells)), n, number, cells)
        for n, (name, read) in enumerate(readings)
        for number, cells in _top(read())
        if "name" in (known := titles.known(cells))
    ]
    if headers:
        _, chosen, start, header = max(headers, key=lambda found: found[0])
    elif needs_header or not readings:
        raise CrawlsuiteError(
            f"{path} has no column for name. One of its first {HEADER_WITHIN} rows must be "
            "a header with the title name, Название or Наименование."
        )
    else:
        chosen, start, header = 0, 0, ["name"]
    try:
        columns = titles.locate(header)
    except ValueError as error:
        raise CrawlsuiteError(f"{path} {error}") from None
    body = (
        (number, cells)
        for number, cells in readings[chosen][1]()
        if number > start and cells != header and cells.count("") < len(cells)
    )
    lines = list(islice(body, MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise CrawlsuiteError(f"{path} has over {MAX_ROWS:,} rows. Split it.")
    if not lines:
        raise CrawlsuiteError(f"{path} has no rows to load.")
    others = [
        name
        for n, (name, read) in enumerate(readings)
        if name and n != chosen and any(any(cells) for _, cells in _top(read()))
    ]
    return Sheet(header, columns, lines, others)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise CrawlsuiteError(f"{path} holds over {MAX_MEGABYTES} MB. Split it.")


def _top(lines: Iterator[Line]) -> Iterator[Line]:
    with suppress(_BrokenCsv):  # Perhaps under this delimiter alone. The full reading will tell.
        yield from islice(lines, HEADER_WITHIN)


class _BrokenCsv(CrawlsuiteError):
    pass


def _csv(path: Path, data: bytes, encoding: str) -> list[Reading]:
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise CrawlsuiteError(f"There is no encoding called {encoding}.") from None
    except UnicodeError:
        raise CrawlsuiteError(
            f"{path} is neither XLSX nor text in {encoding}. Save it as XLSX or CSV UTF-8, "
            "or name its encoding, as in --encoding cp1251 or --encoding utf-16."
        ) from None
    csv.field_size_limit(MAX_MEGABYTES * 10**6)
    stream = io.StringIO(_plain(text), newline="")

    def lines(delimiter: str) -> Iterator[Line]:
        stream.seek(0)
        # A sentinel row shows an unclosed quote, which would swallow the rows after it unnoticed.
        reader = csv.reader(chain(stream, ["\0"]), delimiter=delimiter, skipinitialspace=True)
        number = 1
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                raise _BrokenCsv(f"{path}, row {number}: a quotation mark is never closed.")
            yield number, [unguard_formula(cell.strip()).strip() for cell in cells]
            number = reader.line_num + 1

    return [("", partial(lines, delimiter)) for delimiter in DELIMITERS]


def _xlsx(path: Path, data: bytes) -> list[Reading]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def shown(cell: Any) -> Cell:
        value = cell.value
        if isinstance(value, int | float) and not isinstance(value, bool):
            if re.fullmatch("00+", cell.number_format or "") and value == int(value):
                return str(int(value)).zfill(len(cell.number_format))  # A SKU's leading zeros.
            return value
        return "" if value is None else _plain(unescape(str(value))).strip()

    def checked(cell: Any, written: Any) -> Cell:
        is_unsaved = written.data_type == "f" and cell.data_type == "n" and not cell.value
        return UNCALCULATED if is_unsaved else shown(cell)

    def lines(sheet: Any) -> Iterator[Line]:
        with _as_workbook(path):
            sheet.reset_dimensions()  # Some programs record a wrong size.
            rows = (list(map(shown, row)) for row in sheet.rows)
            if formulas:
                (written := formulas[sheet.title]).reset_dimensions()
                both = zip(sheet.rows, written.rows, strict=True)
                rows = (list(map(checked, *row)) for row in both)
            yield from enumerate(rows, 1)

    with _as_workbook(path):
        archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(path, sum(part.file_size for part in archive.infolist()))
    with _as_workbook(path):
        load: Any = partial(load_workbook, io.BytesIO(data), read_only=True)
        sheets = load(data_only=True).worksheets
        formulas = load() if _has_uncalculated_formulas(archive) else None
    return [(s.title, partial(lines, s)) for s in sheets if s.sheet_state == "visible"]


def _has_uncalculated_formulas(archive: zipfile.ZipFile) -> bool:
    """A library that writes a formula saves no value, or a 0 and a request to calculate."""
    parts = [name for name in archive.namelist() if re.search("(sheet|workbook)[^/]*xml$", name)]
    xml = b"".join(map(archive.read, parts))
    if b'fullCalcOnLoad="1"' in xml and b"</f><v>0</v>" in xml:
        return True
    return bool(re.search(rb"</f>(<v ?/>|<v></v>|</c>)", xml))


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises.
        raise CrawlsuiteError(f"{path} is not a readable XLSX file: {error}") from error


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\0", "").replace("\xa0", " ")

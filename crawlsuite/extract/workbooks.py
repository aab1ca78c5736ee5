"""The cells of an XLSX file, as a spreadsheet shows them.

calamine is fast, but sees neither formats nor formulas, and holds a sheet as one full rectangle.
openpyxl reads the few workbooks where that matters.
"""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import UNCALCULATED, Cell, Line, plain

MAX_RECTANGLE = 15_000_000  # Cells. One stray value far down and to the right can make billions.

Tidy = Callable[[str], str]
Rows = Callable[[Tidy], Iterator[list[Cell]]]


def unpacked_size(path: Path, data: bytes) -> int:
    with _as_workbook(path):
        return sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())


def visible_sheets(path: Path, data: bytes) -> list[tuple[str, Callable[..., Iterator[Line]]]]:
    def lines(rows: Rows, *, as_written: bool = False) -> Iterator[Line]:
        with _as_workbook(path):
            yield from enumerate(rows(str if as_written else _stripped), 1)

    with _as_workbook(path):
        read = _read_fast if _values_suffice(ZipFile(io.BytesIO(data))) else _read_closely
        return [(name, partial(lines, rows)) for name, rows in read(data).items()]


def _values_suffice(archive: ZipFile) -> bool:
    def parts(kind: str) -> Iterator[bytes]:
        return (archive.read(n) for n in archive.namelist() if re.search(f"{kind}[^/]*xml$", n))

    if any(re.search(rb'formatCode="00+"', xml) for xml in parts("styles")):
        return False
    # A library that writes a formula saves no value, or a 0 and a request to calculate.
    is_stale = any(b'fullCalcOnLoad="1"' in xml for xml in parts("workbook"))
    unsaved = rb"</f>(<v ?/>|<v></v>|</c>" + (rb"|<v>0</v>)" if is_stale else rb")")
    return not any(re.search(unsaved, xml) or _is_vast(xml) for xml in parts("sheet"))


def _is_vast(xml: bytes) -> bool:
    far_columns = {match[1] for match in re.finditer(rb' r="([A-Z]{2,3})\d', xml)}
    if not far_columns:
        return False
    from openpyxl.utils import column_index_from_string

    width = max(column_index_from_string(letters.decode()) for letters in far_columns)
    height = max((int(row[1]) for row in re.finditer(rb'row r="(\d+)', xml)), default=2**20)
    return width * height > MAX_RECTANGLE


def _read_fast(data: bytes) -> dict[str, Rows]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet_named = cache(partial(workbook.get_sheet_by_name, load_merged_cells=False))

    def rows(name: str, tidy: Tidy) -> Iterator[list[Cell]]:
        if (sheet := sheet_named(name)).height:
            for row in sheet.iter_rows(preserve_errors=True):
                yield ["" if value == "" else _cell(value, tidy) for value in row]

    return {
        sheet.name: partial(rows, sheet.name)
        for sheet in workbook.sheets_metadata
        if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    }


def _read_closely(data: bytes) -> dict[str, Rows]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    load: Any = partial(load_workbook, io.BytesIO(data), read_only=True)
    values, formulas = load(data_only=True), load()

    def shown(tidy: Tidy, cell: Any, written: Any) -> Cell:
        if written.data_type == "f" and cell.data_type == "n" and not cell.value:
            return UNCALCULATED
        if cell.value is None:
            return ""
        value = _cell(unescape(cell.value) if isinstance(cell.value, str) else cell.value, tidy)
        if isinstance(value, int) and re.fullmatch("00+", cell.number_format or ""):
            return str(value).zfill(len(cell.number_format))  # A SKU's leading zeros.
        return value

    def rows(name: str, tidy: Tidy) -> Iterator[list[Cell]]:
        for workbook in values, formulas:
            workbook[name].reset_dimensions()  # Some programs record a wrong size.
        for both in zip(values[name].rows, formulas[name].rows, strict=True):
            yield list(map(partial(shown, tidy), *both))

    return {
        s.title: partial(rows, s.title) for s in values.worksheets if s.sheet_state == "visible"
    }


def _stripped(text: str) -> str:
    return plain(text).strip()


def _cell(value: object, tidy: Tidy) -> Cell:
    if type(value) is str:
        return tidy(value)
    if type(value) is float:
        return int(value) if value.is_integer() else value
    if type(value) is int:
        return value
    return value.value if isinstance(value, CellError) else str(value)


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Both libraries pass on whatever unzipping or parsing raises.
        raise CrawlsuiteError(f"{path} is not a readable XLSX file: {error}") from error

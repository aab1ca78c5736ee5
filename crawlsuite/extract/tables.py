"""Turns a CSV or XLSX file, as people save it, into rows of cells."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import Line, plain, unguard_formula
from crawlsuite.extract.workbooks import unpacked_size, visible_sheets

DELIMITERS = ";,\t|"  # One column is split by the first, since names often hold commas.
MAX_MEGABYTES = 200  # Of a workbook, once unpacked.


class _OpenQuote(CrawlsuiteError):
    pass


class Reading(NamedTuple):
    """A visible sheet of a workbook, or a CSV file under one delimiter."""

    sheet: str  # Empty for a CSV file.
    # Each call starts from the top. With `as_written=True`, no cell is tidied.
    lines: Callable[..., Iterator[Line]]

    def top(self, count: int) -> Iterator[Line]:
        with suppress(_OpenQuote):  # Perhaps under this delimiter alone. The full reading tells.
            yield from islice(self.lines(), count)


def readings_of(path: Path, encoding: str = "utf-8") -> list[Reading]:
    """Every way to read the file. The caller knows its titles, and so which one is right."""
    open_file = _opener(path)
    with open_file() as file:
        is_workbook = file.read(4) == b"PK\3\4"
        _check_size(path, file.seek(0, io.SEEK_END))
        if is_workbook:
            file.seek(0)
            data = file.read()
            _check_size(path, unpacked_size(path, data))
            return [Reading(*sheet) for sheet in visible_sheets(path, data)]
    csv.field_size_limit(MAX_MEGABYTES * 10**6)
    return [Reading("", partial(_csv_lines, path, open_file, encoding, d)) for d in DELIMITERS]


def _opener(path: Path) -> Callable[[], BinaryIO]:
    if path.is_file():
        return lambda: path.open("rb")
    with path.open("rb") as pipe:  # It can be read only once.
        return partial(io.BytesIO, pipe.read(MAX_MEGABYTES * 10**6 + 1))


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise CrawlsuiteError(f"{path} holds over {MAX_MEGABYTES} MB. Split it.")


def _csv_lines(
    path: Path,
    open_file: Callable[[], BinaryIO],
    encoding: str,
    delimiter: str,
    *,
    as_written: bool = False,
) -> Iterator[Line]:
    lines = _text_lines(path, open_file, encoding)
    # A sentinel row shows an unclosed quote, which would swallow the rows after it unnoticed.
    text = chain(
        (line.replace("\0", "") for line in lines) if as_written else map(plain, lines), ["\0"]
    )
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=not as_written)
    number = 1
    for cells in reader:
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\0"):
            raise _OpenQuote(f"{path}, row {number}: a quotation mark is never closed.")
        yield (
            number,
            cells if as_written else [unguard_formula(cell.strip()).strip() for cell in cells],
        )
        number = reader.line_num + 1


def _text_lines(path: Path, open_file: Callable[[], BinaryIO], encoding: str) -> Iterator[str]:
    try:
        with open_file() as file, io.TextIOWrapper(file, encoding, newline="") as text:
            yield text.readline().removeprefix("\ufeff")
            yield from text
    except LookupError:
        raise CrawlsuiteError(f"There is no encoding called {encoding}.") from None
    except UnicodeError:
        raise CrawlsuiteError(
            f"{path} is neither XLSX nor text in {encoding}. Save it as XLSX or CSV UTF-8, "
            "or name its encoding, as in --encoding cp1251 or --encoding utf-16."
        ) from None

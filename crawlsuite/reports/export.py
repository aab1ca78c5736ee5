"""Writes an export as CSV, XLSX, JSON or JSON Lines, a row at a time."""

import csv
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import LIST_SEPARATOR, guard_formula
from crawlsuite.loading.numbers import read_number
from crawlsuite.reports.queries.exports import Export, Row, is_database
from crawlsuite.reports.workbook import write_xlsx


def write_export(export: Export, path: Path) -> tuple[int, list[str]]:
    """Returns the row count, and notes for the user."""
    count = 0

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in export.rows:
            count += 1
            yield row

    with replacing(path) as draft:
        notes = WRITERS[path.suffix.lower()](export._replace(rows=counted()), draft)
    return count, [*export.notes, *(notes or ())]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write to. It takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    if is_database(target):
        raise CrawlsuiteError(f"{path} is the database. Name another file.")
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise CrawlsuiteError(f"Cannot write {path}: name a file in an existing folder.")
    try:
        with TemporaryDirectory(prefix=".export-", dir=target.parent) as folder:
            yield (draft := Path(folder, "draft"))
            with draft.open("rb+") as file:
                os.fsync(file)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise CrawlsuiteError(f"Cannot write {path}: {error.strerror or error}.") from error


def _write_csv(export: Export, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("" if export.is_verbatim else "\ufeff")  # For Excel. "utf-8-sig" is slow.
        writer = csv.writer(file)
        writer.writerow(export.columns)
        writer.writerows(export.rows if export.is_verbatim else map(_csv_row, export.rows))


def _csv_row(row: Row) -> list[object]:
    """Most cells are plainly harmless, and a call for each would double the time."""
    return [
        _csv_number(cell)
        if type(cell) is float
        else cell
        if cell is None or (type(cell) is str and cell[:1].isalnum())
        else _csv_cell(cell)
        for cell in row
    ]


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return _csv_number(value)
    if isinstance(value, list):
        value = LIST_SEPARATOR.join(value)
    return guard_formula(value) if isinstance(value, str) else value


@lru_cache(2**16)
def _csv_number(value: float) -> str:
    text = f"{Decimal(str(value)):f}".removesuffix(".0")  # Never 4e-05.
    if text[-4:-3] == ".":
        try:
            read_number(text)
        except ValueError:  # 1.125 could be 1125, so `load` refuses it. 1.1250 is plain.
            return f"{text}0"
    return text


def _write_json(export: Export, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        file.writelines(f"{',' if i else ''}\n{text}" for i, text in enumerate(_objects(export)))
        file.write("\n]\n")


def _write_jsonl(export: Export, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in _objects(export))


def _objects(export: Export) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    return (encode(dict(zip(export.columns, row, strict=True))) for row in export.rows)


WRITERS: dict[str, Callable[[Export, Path], list[str] | None]] = {
    ".csv": _write_csv,
    ".xlsx": write_xlsx,
    ".json": _write_json,
    ".jsonl": _write_jsonl,
}

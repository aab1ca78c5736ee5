"""Loads a price list into a hub's benchmarks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.reports.numbers import read_number
from crawlsuite.reports.sheets import Cell, Sheet, read_sheet
from crawlsuite.storage.benchmarks import PLACEHOLDERS, Values, save_benchmarks

REQUIRED = ("sku", "name", "price")
OTHER_TITLES = {
    "sku": ["артикул"],
    "name": ["название", "наименование"],
    "category": ["категория"],
    "units": ["unit", "единицы", "единица измерения", "ед. изм.", "ед.изм."],
    "price": ["цена"],
    "amount": ["количество", "кол-во", "вес", "объем"],
    "description": ["описание"],
}
TITLES = {title: column for column, others in OTHER_TITLES.items() for title in (column, *others)}


@dataclass
class LoadSummary:
    added: int
    changed: int
    unchanged: int
    problems: list[str]  # One for each row that was skipped.
    unused_columns: list[str]

    def __str__(self) -> str:
        unused = ", ".join(self.unused_columns)
        return (
            f"Benchmarks: {self.added} added, {self.changed} changed, "
            f"{self.unchanged} unchanged, {len(self.problems)} skipped."
        ) + (unused and f" Columns not used: {unused}.")


def load_benchmarks(path: Path | str, hub_id: int = 1, encoding: str = "utf-8") -> LoadSummary:
    """Save the good rows in one transaction, and name the others in the summary."""
    sheet = read_sheet(Path(path), TITLES, REQUIRED, encoding)
    if not sheet.lines:
        raise CrawlsuiteError(f"{path} has no rows below its header.")
    first: dict[str | float, tuple[int, Values]] = {}
    problems = []
    for number, cells in sheet.lines:
        try:
            values = _benchmark(sheet, cells)
            earlier, kept = first.setdefault(values["sku"], (number, values))
            if kept != values:
                raise ValueError(f"sku {values['sku']!r} is already used in row {earlier}")
        except ValueError as error:
            problems.append(f"row {number}: {error}")
    added, changed = save_benchmarks(hub_id, (values for _, values in first.values()))
    unchanged = len(first) - added - changed
    return LoadSummary(added, changed, unchanged, problems, sheet.unused_columns())


def _benchmark(sheet: Sheet, cells: Sequence[Cell]) -> Values:
    if any(cell != "" for cell in cells[len(sheet.header) :]):
        raise ValueError("it has more cells than the header; quote text that holds the delimiter")
    given = {column: cells[i] if i < len(cells) else "" for column, i in sheet.columns.items()}
    values = {column: _value(column, cell) for column, cell in given.items()}
    # Half a size would be completed by a placeholder, or by the stored half, and so be wrong.
    if (given.get("amount", "") == "") != (given.get("units", "") == ""):
        raise ValueError("amount and units must be given together")
    return values


def _value(column: str, cell: Cell) -> Cell:
    if cell == "":
        if column in REQUIRED:
            raise ValueError(f"{column} is empty")
        return PLACEHOLDERS[column]
    if column not in ("price", "amount"):
        return cell if isinstance(cell, str) else str(cell).removesuffix(".0")
    try:
        number = read_number(cell) if isinstance(cell, str) else float(cell)
    except ValueError as error:
        raise ValueError(f"{column} {cell!r} {error}") from None
    if not math.isfinite(number) or number < 0 or (column == "amount" and number == 0):
        least = "more than 0" if column == "amount" else "0 or more"
        raise ValueError(f"{column} {cell!r} must be {least}")
    return number

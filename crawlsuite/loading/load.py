"""Loads a file of benchmarks, products or categories, and accounts for each of its rows.

The good rows are saved in one transaction, and the others are named in the summary.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crawlsuite.loading import titles
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.categories import save_categories
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.queries.uploads import Saved
from crawlsuite.loading.rows import PriceList, Values
from crawlsuite.loading.sheets import Cell, Sheet, read_sheet

_MAYBE_STOCK = re.compile("кол|quantity|qty", re.IGNORECASE)
_TOTAL = re.compile(r"(?:итого?|всего|(?:grand |sub)?totals?):?", re.IGNORECASE)


@dataclass
class LoadSummary:
    what: str
    added: int
    changed: int
    unchanged: int
    problems: list[str]  # One for each row that was skipped.
    unused_columns: list[str]
    notes: list[str]

    def __str__(self) -> str:
        lines = [
            f"{self.what}: {self.added} added, {self.changed} changed, "
            f"{self.unchanged} unchanged, {len(self.problems)} skipped."
        ]
        if self.problems and self.added + self.changed + self.unchanged:
            lines.append(
                "The skipped rows were not loaded; all others were. Mend them and load again."
            )
        elif self.problems:
            lines.append("Nothing was loaded.")
        if self.unused_columns:
            lines.append(f"Columns not used: {', '.join(self.unused_columns)}.")
        return "\n".join(lines + self.notes)


def load_benchmarks(path: Path | str, hub_id: int = 1, encoding: str = "utf-8") -> LoadSummary:
    sheet = read_sheet(Path(path), titles.BENCHMARKS, encoding)
    return _load("Benchmarks", sheet, partial(save_benchmarks, hub_id))


def load_products(
    path: Path | str, store: str, hub_id: int | None = None, encoding: str = "utf-8"
) -> LoadSummary:
    """Without `hub_id`, the store is looked for in every hub."""
    sheet = read_sheet(Path(path), titles.PRODUCTS, encoding)
    return _load("Products", sheet, partial(save_products, store, hub_id))


def load_categories(path: Path | str, hub_id: int = 1, encoding: str = "utf-8") -> LoadSummary:
    sheet = read_sheet(Path(path), titles.CATEGORIES, encoding, needs_header=False)

    def save(rows: list[Values], _currency: str | None) -> Saved:
        # With no header to show the delimiter, empty columns leave their commas on the name.
        return save_categories(hub_id, filter(None, (row["name"].strip(", ") for row in rows)))

    return _load("Categories", sheet, save)


def _load(
    what: str, sheet: Sheet, save: Callable[[list[Values], str | None], Saved]
) -> LoadSummary:
    price_list = PriceList(sheet)
    numbers, rows, notes, problems = [], [], [], {}
    for number, cells in sheet.lines:
        try:
            named = sheet.named(cells)
            if _is_total(cells, named):
                notes.append(f"Row {number} is a total, and was left out.")
                continue
            rows.append(price_list.values(named))
            numbers.append(number)
        except ValueError as error:
            problems[number] = str(error)
    saved = save(rows, price_list.currency) if rows else Saved()
    problems |= {numbers[place]: cause for place, cause in saved.refused.items()}
    for place, earlier in saved.repeated.items():
        key = next(column for column in ("url", "sku", "name") if column in rows[place])
        used = f"{key} {rows[place][key]!r} is already used in row {numbers[earlier]}"
        problems[numbers[place]] = used
    if repeats := len(rows) - saved.accounted_for():
        notes.append(f"Rows that only repeat an earlier one: {repeats}.")
    if bare := sum("amount" in row and "units" not in row for row in rows):
        notes.append(f"Amounts that have no units, and so give no size: {bare}.")
    if price_list.bad_barcodes:
        notes.append(
            f"Barcodes left out of their rows: {price_list.bad_barcodes}. Each has a wrong length "
            "or check digit, or a spreadsheet has rounded it, as in 4.00638E+12."
        )
    if _MAYBE_STOCK.match(title := sheet.title("amount")):
        notes.append(f"{title!r} was read as the pack size. If it is stock, rename it and reload.")
    if saved.added and "price" not in sheet.columns and what != "Categories":
        notes.append("No column is titled price, so the new rows have none.")
    if sheet.unread_sheets:
        notes.append(f"Sheets not loaded: {', '.join(sheet.unread_sheets)}.")
    causes = [f"row {number}: {cause}" for number, cause in sorted(problems.items())]
    counts = saved.added, saved.changed, saved.unchanged
    return LoadSummary(what, *counts, causes, sheet.unused_columns(), notes)


def _is_total(cells: Sequence[Cell], named: dict[str, Cell]) -> bool:
    if "sku" in named and "name" in named:
        return False
    return bool(_TOTAL.fullmatch(str(next(cell for cell in cells if cell != ""))))

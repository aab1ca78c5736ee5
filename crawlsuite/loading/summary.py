"""Tells what became of a file's columns and rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawlsuite.loading.queries.uploads import Saved
from crawlsuite.loading.rows import PriceList
from crawlsuite.loading.sheets import Kind, Sheet
from crawlsuite.loading.titles import PRICE_LIST

_MAYBE_STOCK = re.compile(r"количество|кол-во|quantity|qty", re.IGNORECASE)
NAMES_SHOWN = 5


@dataclass
class LoadSummary:
    what: str
    added: int
    changed: int
    unchanged: int
    removed: int | None  # None without --replace.
    problems: list[str]  # One for each row that was skipped.
    layout: str | None
    columns: dict[str, str]  # Each field's title.
    unused_columns: list[str]
    notes: list[str]

    def __str__(self) -> str:
        removed = "" if self.removed is None else f"{self.removed} removed, "
        lines = [
            f"{self.what}: {self.added} added, {self.changed} changed, "
            f"{self.unchanged} unchanged, {removed}{len(self.problems)} skipped."
        ]
        if self.problems and self.added + self.changed + self.unchanged:
            lines.append(
                "The skipped rows were not loaded; all others were. Mend them and load again."
            )
        elif self.problems:
            lines.append("Nothing was loaded.")
        if self.problems and self.removed is not None:
            lines.append("Nothing was removed: --replace needs a file with no skipped row.")
        if self.layout:
            lines.append(f"Read as {self.layout}.")
        read = ", ".join(f"{field}={title!r}" for field, title in self.columns.items())
        lines.append(f"Columns read: {read}. Change one with --column FIELD=TITLE.")
        if self.unused_columns:
            lines.append(f"Columns not used: {', '.join(self.unused_columns)}.")
        return "\n".join(lines + self.notes)


def summarise(kind: Kind, price_list: PriceList, saved: Saved, replace: bool) -> LoadSummary:
    sheet, numbers = price_list.sheet, price_list.numbers
    problems = price_list.problems | {numbers[at]: cause for at, cause in saved.refused.items()}
    for place, (key, earlier) in saved.repeated.items():
        problems[numbers[place]] = f"{key} is already used in row {numbers[earlier]}"
    notes = [f"Row {number} is a total, and was left out." for number in price_list.totals]
    notes += [note.format(count) for note, count in price_list.remarks.items()]
    if repeats := len(numbers) - saved.accounted_for():
        notes.append(f"Rows that only repeat an earlier one: {repeats}.")
    if saved.removed:
        more = len(saved.removed) - NAMES_SHOWN
        names = "; ".join(saved.removed[:NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        notes.append(f"Removed, since the file no longer has them: {names}.")
    if "price" in kind.fields:
        notes += _column_notes(sheet, saved)
    if sheet.unread_sheets:
        notes.append(f"Sheets not loaded: {', '.join(sheet.unread_sheets)}.")
    return LoadSummary(
        kind.name,
        saved.added,
        saved.changed,
        saved.unchanged,
        len(saved.removed) if replace else None,
        [f"row {number}: {cause}" for number, cause in sorted(problems.items())],
        sheet.layout.name,
        {field: sheet.title(field) for field in PRICE_LIST.fields if field in sheet.columns},
        sheet.unused_columns(),
        notes,
    )


def _column_notes(sheet: Sheet, saved: Saved) -> Iterator[str]:
    if saved.added and sheet.columns.keys().isdisjoint({"price", "sale_price"}):
        yield "No column is titled price, so the new rows have none. Name it: --column price=TITLE."
    title = next(filter(_MAYBE_STOCK.match, sheet.unused_columns()), None)
    if title and "amount" not in sheet.columns:
        yield f"{title!r} may be stock. If it is the pack size, add --column 'amount={title}'."

"""A table's cells, and how text stays text in a CSV file that a spreadsheet opens."""

import re
import unicodedata
from collections.abc import Sequence

Cell = str | float
Line = tuple[int, Sequence[Cell]]  # Its number in the file, and its cells.

UNCALCULATED = "\0"  # Stands for a formula with no saved value. No cell's text holds this.
LIST_SEPARATOR = " ; "
# Text that already starts with apostrophes gets one more, so that reading it back is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\0", "").replace("\xa0", " ")


def tidied(text: str) -> str:
    """A cell's text as it is stored and compared, whichever kind of file it came in."""
    return unguard_formula(plain(text).strip()).strip()


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


def guard_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text

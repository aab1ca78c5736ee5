"""Keeps text as text in a CSV file that a spreadsheet opens."""

import re

LIST_SEPARATOR = " ; "
# Text that already starts with apostrophes gets one more, so that reading it back is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def guard_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text

"""Barcode numbers: EAN, UPC, JAN and ISBN."""

import re

from stdnum import ean, isbn

GTIN_KEYS = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")  # In markup.
_WRITTEN = re.compile(r"\d[\d -]{6,18}[\dXx]", re.ASCII)


def read_gtin(value: object) -> str | None:
    """The digits of a GTIN whose check digit is right. An ISBN of ten gives its thirteen."""
    text = str(value).strip() if isinstance(value, str | int) else ""
    if not _WRITTEN.fullmatch(text):
        return None
    digits: str = isbn.to_isbn13(isbn.compact(text)) if isbn.is_valid(text) else ean.compact(text)
    return digits if ean.is_valid(digits) and digits.strip("0") else None

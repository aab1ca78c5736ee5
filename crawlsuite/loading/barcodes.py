"""Reads a barcode that has been through a spreadsheet."""

from crawlsuite.extract.gtins import read_gtin


def read_barcode(text: str) -> str | None:
    """Restores the leading zeros that a number loses, and drops the apostrophe that keeps them."""
    digits = " ".join(text.lstrip("'’‘=").strip('"').split()).removesuffix(".0")
    padded = digits.zfill(8 if len(digits) == 7 else 12) if len(digits) >= 7 else digits
    readings = {read_gtin(digits), None if len(digits) == 8 else read_gtin(padded)} - {None}
    # Ten digits may be both an ISBN and a UPC that has lost two zeros.
    return readings.pop() if len(readings) == 1 else None

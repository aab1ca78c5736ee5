"""A product or benchmark as evidence: what is known of it, with every placeholder left out."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from crawlsuite.extract.gtins import read_gtin
from crawlsuite.extract.quantities import Quantity, read_count, read_measure, read_quantity

_BLANK = re.compile(r"\W*(n/?a|none|null|нет( артикула| данных)?|[бн]/[нд]|0+)?\W*", re.IGNORECASE)
_STAND_IN_SKU = re.compile(r"auto-[0-9a-f]{10}")
SHORTEST_BARCODE = 12
SIZE_TOLERANCE = 0.02  # Enough for 8 oz against 227 g.


class Entry(NamedTuple):
    name: str
    sku: str | None = None
    category: str | None = None
    description: str | None = None
    price: float | None = None
    size: Quantity | None = None
    brand: str | None = None
    gtin: str | None = None  # Valid, and padded to 14 digits.
    mpn: str | None = None


def make_entry(
    name: str,
    sku: str | None,
    category: str | None,
    description: str | None,
    price: float | None,
    amount: float | None,
    units: str | None,
    size_known: bool | None = None,
    brand: str | None = None,
    gtin: str | None = None,
    mpn: str | None = None,
) -> Entry:
    """From a row's columns. `size_known` is None for a row that crawlsuite has not crawled."""
    sku = None if sku and _STAND_IN_SKU.fullmatch(sku) else known(sku)
    size = measure_of(name, amount, units, size_known)
    barcode = read_gtin(gtin) or _barcode_in(sku)
    marks = known(brand), barcode and barcode.zfill(14), known(mpn)
    price = float(price or 0) or None
    return Entry(name, sku, known(category), known(description), price, size, *marks)


def _barcode_in(sku: str | None) -> str | None:
    """One running number in ten has a right check digit, so a short one proves nothing."""
    return read_gtin(sku) if sku and len(sku) >= SHORTEST_BARCODE else None


def pack_size(
    name: str,
    amount: float | None,
    units: str | None,
    size_known: bool | None = None,
    also_called: Iterable[str] = (),
) -> Quantity | None:
    """What a row's price is for. `also_called` are other shops' names for its product."""
    measure = measure_of(name, amount, units, size_known)
    if measure and measure.is_capacity_of(name, *also_called):
        return read_count(name)
    return measure


def measure_of(
    name: str, amount: float | None, units: str | None, size_known: bool | None = None
) -> Quantity | None:
    """The size or capacity in a row's columns or, where they hold a stand-in, in its name."""
    stated = _stated_size(float(amount), units) if amount and units and size_known != 0 else None
    if stated and stated.base_units != "pcs":
        return stated
    is_stand_in = stated is None or stated.base_amount == 1
    named = _named_size(name)
    # "25 bags" says less than "25 x 2 g".
    return named if is_stand_in or (named and named.base_units != "pcs") else stated


def same_size(first: Quantity | None, second: Quantity | None) -> bool | None:
    """None when either is unknown, or they cannot be compared."""
    if not first or not second or first.base_units != second.base_units:
        return None
    return abs(first.base_amount / second.base_amount - 1) <= SIZE_TOLERANCE


_named_size = lru_cache(4096)(read_measure)  # An offer is compared many times in a row.


@lru_cache(4096)
def _stated_size(amount: float, units: str) -> Quantity | None:
    one = read_quantity(f"1 {units}")
    return one and Quantity(
        amount * one.amount, one.units, amount * one.base_amount, one.base_units
    )


def known(text: str | None) -> str | None:
    """None for what people type in place of a value."""
    return None if text is None or _BLANK.fullmatch(str(text)) else str(text)

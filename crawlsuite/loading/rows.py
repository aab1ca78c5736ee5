"""Turns the lines of a price list into values. A blank cell gives no value, so it erases none."""

import math
import re
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from crawlsuite.extract.currencies import read_currency
from crawlsuite.extract.quantities import Quantity, read_quantity
from crawlsuite.loading.barcodes import read_barcode
from crawlsuite.loading.numbers import read_number
from crawlsuite.loading.sheets import Cell, Sheet
from crawlsuite.matching.entries import known

Values = dict[str, Any]

DASHES = ("-", "–", "—")


class PriceList:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.currency = read_currency(sheet.title("price"), ["USD"])
        self.header_units = _units_in(sheet.title("amount"))
        per = read_quantity(sheet.title("price"))  # As in "Цена за 100 г".
        self.priced_per = per if per and per.base_units != "pcs" else None
        self.bad_barcodes = 0

    def values(self, cells: dict[str, Cell]) -> Values:
        """A ValueError says what is wrong with the row."""
        given = {column: cell for column, cell in cells.items() if cell not in DASHES}
        if "name" not in given:
            raise ValueError("name is empty")
        for column in ("sku", "brand", "gtin", "mpn"):
            if known(as_text(given.get(column, ""))) is None:
                given.pop(column, None)
        if named := as_text(given.pop("currency", "")):
            self._check_currency(read_currency(named, [self.currency, "USD"]) or named.upper())
        amount, units, price = (given.pop(column, None) for column in ("amount", "units", "price"))
        cost, barcode = given.pop("cost", None), given.pop("gtin", None)
        values: Values = {column: as_text(cell) for column, cell in given.items()}
        if "url" in values and not _is_web_address(values["url"]):
            raise ValueError(f"url {values['url']!r} must be a whole http or https address")
        values |= self._size(amount, units if units is None else as_text(units))
        if price is not None:
            values["price"] = self._money("price", price)
        if cost is not None:
            values["cost"] = self._money("cost", cost)
            if currency := read_currency(self.sheet.title("cost"), [self.currency, "USD"]):
                self._check_currency(currency, "cost")
        if barcode is not None:
            if gtin := read_barcode(as_text(barcode)):
                values["gtin"] = gtin
            else:
                self.bad_barcodes += 1
        return values

    def _money(self, column: str, cell: Cell) -> float:
        number = _number(column, cell)
        if isinstance(cell, str) and (currency := read_currency(cell, [self.currency, "USD"])):
            self._check_currency(currency, column)
        return number

    def _check_currency(self, currency: str, column: str = "price") -> None:
        self.currency = self.currency or currency
        if currency != self.currency:
            raise ValueError(f"its {column} is not in {self.currency}, as those above are")

    def _size(self, amount: Cell | None, units: str | None) -> Values:
        if self.priced_per:
            return {"amount": self.priced_per.amount, "units": self.priced_per.units}
        if amount is None:
            size = _size_in_units(units) if units else None
            is_by_weight = size and size.base_amount > 1
            if size and units and (units[0].isdigit() or is_by_weight):
                return {"amount": size.amount, "units": size.units}
            return {"units": size.units} if size and size.base_units == "pcs" else {}
        if isinstance(amount, str) and (whole := _whole_size(amount)):
            return dict(zip(("amount", "units"), whole, strict=True))
        size_given: Values = {"amount": _number("amount", amount)}
        if units := self.header_units or units:
            size_given["units"] = units
        return size_given


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


@lru_cache(4096)
def _whole_size(text: str) -> tuple[float, str] | None:
    """`100 г` or `25 x 2 г`, in one cell."""
    size = read_quantity(text[:200])
    return (size.amount, size.units) if size else None


def _size_in_units(cell: str) -> Quantity | None:
    """In this column, a lone `L` is a litre."""
    return read_quantity(cell) or read_quantity(f"per {cell}")


def _units_in(title: str) -> str | None:
    """Of `Вес, г`, `Weight (kg)` or `Вес в граммах`."""
    words = re.findall(r"\w+", title.casefold())
    size = read_quantity(f"1 {words[-1].removesuffix('ах')}") if len(words) > 1 else None
    return size.units if size and size.amount == 1 and "fl" not in words else None


def _number(column: str, cell: Cell) -> float:
    try:
        number = read_number(cell) if isinstance(cell, str) else float(cell)
    except ValueError as error:
        raise ValueError(f"{column} {cell!r} {error}") from None
    if not math.isfinite(number) or number < 0 or (column == "amount" and number == 0):
        least = "more than 0" if column == "amount" else "0 or more"
        raise ValueError(f"{column} {cell!r} must be {least}")
    return number


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and parts.port != 0 and _is_host(parts.hostname)
    except ValueError:
        return False


def _is_host(name: str | None) -> bool:
    return bool(re.fullmatch(r"[\w.:-]+", name or ""))

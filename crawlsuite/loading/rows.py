"""Turns the lines of a price list into values. A blank cell gives no value, so it erases none."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any
from unicodedata import normalize
from urllib.parse import urlsplit

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import UNCALCULATED, Cell, as_text
from crawlsuite.extract.currencies import agreed_currency, meanings, read_currency, sign_in
from crawlsuite.extract.quantities import Quantity, read_measure, read_quantity
from crawlsuite.loading.barcodes import read_barcode
from crawlsuite.loading.layouts import Cells
from crawlsuite.loading.numbers import read_number
from crawlsuite.loading.sales import is_on
from crawlsuite.loading.sheets import Sheet
from crawlsuite.loading.source import Source
from crawlsuite.loading.titles import VAGUE_SIZES, TypedTitles
from crawlsuite.matching.entries import known
from crawlsuite.storage.details import OPTIONS

Values = dict[str, Any]

DASHES = ("-", "–", "—")
FORMULA_FAULTS = {UNCALCULATED, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
FORMULA_FAULTS |= {"#SPILL!", "#CALC!", "#ERROR!", "#NV", "#WERT!", "#BEZUG!"}
FORMULA_FAULTS |= {"#Н/Д", "#ССЫЛКА!", "#ЗНАЧ!", "#ИМЯ?", "#ДЕЛ/0!", "#ЧИСЛО!", "#ПУСТО!"}
# The fields that say neither which product a row is, nor what it sells for.
DISPENSABLE = {"category", "description", "brand", "gtin", "mpn", "cost", "amount", "units"}
TEXTS = ("sku", "name", "category", "description", "brand", "mpn", "url")
PLATFORM_TEXTS = ("handle", *OPTIONS, "woocommerce_id")

_TOTAL = re.compile(r"(?:итого?|всего|(?:grand |sub)?totals?):?", re.IGNORECASE)
_BAD_BARCODES = (
    "Barcodes left out of their rows: {}. Each has a wrong length, "
    "or a spreadsheet has rounded it, as in 4.00638E+12."
)
_UNCHECKED_BARCODES = "Barcodes with a wrong check digit, which are kept but match nothing: {}."


class PriceList:
    def __init__(self, sheet: Sheet, fields: Collection[str], currency: str | None = None) -> None:
        self.sheet = sheet
        self.is_ours = "regular_price" in fields  # Only benchmarks have platform details.
        self.texts = TEXTS + PLATFORM_TEXTS if self.is_ours else TEXTS
        price_title = sheet.title("price") or sheet.title("sale_price")
        self._sign = currency  # The most exact name that the currency has been given so far.
        try:
            self._check_currency(sign_in(price_title))
        except ValueError:
            raise CrawlsuiteError(f"The column {price_title!r} is not in {currency}.") from None
        self.header_units = _units_in(sheet.title("amount"))
        self.is_size_vague = bool(TypedTitles(size=VAGUE_SIZES).meaning(sheet.title("amount")))
        per = read_quantity(price_title)  # As in "Цена за 100 г".
        self.priced_per = per if per and per.base_units != "pcs" else None
        # These fill as `rows` is read.
        self.numbers = array("L")  # Of the good rows, in the file.
        self.totals: list[int] = []
        self.problems: dict[int, str] = {}
        self.remarks: Counter[str] = Counter()  # Sentences with a `{}` for their count.
        self._shop_rows: dict[str, list[dict[str, str]]] = defaultdict(list)

    def source(self, corrects_currency: bool) -> Source:
        name, count = self.sheet.path.name, len(self.numbers)
        return Source(name, count, self.currency, corrects_currency, self._shop_rows)

    @property
    def currency(self) -> str | None:
        """An ISO code, or a sign that several currencies share, such as `$`."""
        return self._sign and (read_currency(self._sign) or self._sign)

    def rows(self) -> Iterator[Values]:
        sheet = self.sheet
        layout = sheet.layout(sheet.named(cells) for _, cells in sheet.lines())
        untidy = sheet.untidy_cells(layout.imported_fields if self.is_ours else ())
        for number, cells in sheet.lines():
            named = sheet.named(cells)
            is_too_long = any(cell != "" for cell in cells[len(sheet.header) :])
            if self.is_ours and (key := layout.shop_key(named)):
                shop_row = layout.shop_row(named, untidy.get(number, {}))
                self._shop_rows[key].append({} if is_too_long else shop_row)
            try:
                if is_too_long:
                    raise ValueError(
                        "it has more cells than the header; quote text that holds the delimiter"
                    )
                if _is_total(cells, named):
                    self.totals.append(number)
                elif (product := layout.product(named)) is None:
                    self.remarks[layout.other_rows + ": {}."] += 1
                else:
                    yield self._values(self._without_faults(product))
                    self.numbers.append(number)
            except ValueError as error:
                self.problems[number] = str(error)

    def _without_faults(self, cells: Cells) -> Cells:
        if FORMULA_FAULTS.isdisjoint(cells.values()):
            return cells
        faulty = [field for field, cell in cells.items() if cell in FORMULA_FAULTS]
        for field in faulty:
            if field not in DISPENSABLE:
                raise ValueError(_formula_fault(field, cells[field]))
        for field in faulty:
            self.remarks[f"Rows loaded without their {field}, whose formula gave none: {{}}."] += 1
        if "amount" in faulty or "units" in faulty:  # Either alone would mean another size.
            faulty += ["amount", "units"]
        return {field: cell for field, cell in cells.items() if field not in faulty}

    def _values(self, cells: Cells) -> Values:
        """A ValueError says what is wrong with the row."""
        given = {field: cell for field, cell in cells.items() if cell not in DASHES}
        if "name" not in given:
            raise ValueError("name is empty")
        for field in ("sku", "brand", "gtin", "mpn", "currency"):
            if field in given and known(as_text(given[field])) is None:
                del given[field]
        if named := normalize("NFKC", as_text(given.get("currency", ""))):
            self._check_currency(_currency_named(named))
        values: Values = {field: as_text(given[field]) for field in self.texts if field in given}
        if "url" in values and not _is_web_address(values["url"]):
            raise ValueError(f"url {values['url']!r} must be a whole http or https address")
        if "option1_value" in values:  # An option that the variant has lost must not stay.
            values = dict.fromkeys(OPTIONS) | values
        values |= self._size(given.get("amount"), as_text(given.get("units", "")) or None)
        values |= self._prices(given)
        if "cost" in given:
            values["cost"] = self._money("cost", given["cost"])
            self._check_currency(sign_in(self.sheet.title("cost")), "cost")
        if "gtin" in given:
            if gtin := read_barcode(as_text(given["gtin"])):
                values["gtin"] = gtin
            elif digits := re.fullmatch(r"'?(\d{12,14})", as_text(given["gtin"])):
                values["gtin"] = digits[1]  # The user's own record, which an export gives back.
                self.remarks[_UNCHECKED_BARCODES] += 1
            else:
                self.remarks[_BAD_BARCODES] += 1
        if "amount" in values and "units" not in values:
            self.remarks["Amounts that have no units, and so give no size: {}."] += 1
        return values

    def _prices(self, given: Cells) -> Values:
        """What a buyer pays today and, during a sale, the crossed-out price."""
        price, sale, regular = (
            self._money(field, given[field]) if field in given else None
            for field in ("price", "sale_price", "regular_price")
        )
        if sale and is_on(*(as_text(given.get(end, "")) for end in ("sale_starts", "sale_ends"))):
            if price and sale > price and not self.sheet.layout.name:
                raise ValueError(
                    "its sale price is above its price; choose with --column price=TITLE"
                )
            price, regular = min(sale, price or sale), price
        if price is None:
            return {}
        if self.is_ours and self.sheet.columns.keys() & {"sale_price", "regular_price"}:
            return {"price": price, "regular_price": regular if (regular or 0) > price else None}
        return {"price": price}

    def _money(self, column: str, cell: Cell) -> float:
        number = _number(column, cell)
        if isinstance(cell, str):
            self._check_currency(sign_in(cell), column)
        return number

    def _check_currency(self, sign: str | None, column: str = "price") -> None:
        if sign is None or sign == self._sign:
            return
        if not (exact := agreed_currency(self._sign, sign)):
            raise ValueError(f"its {column} is not in {self.currency}, as the list is")
        self._sign = exact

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
        if self.is_size_vague and not _is_measured(amount, self.header_units or units):
            self.remarks["Sizes that are no pack size, such as XL or 42: {}."] += 1
            return {}
        size_given: Values = {"amount": _number("amount", amount)}
        if units := self.header_units or units:
            size_given["units"] = units
        return size_given


def _currency_named(cell: str) -> str:
    if sign := cell if meanings(cell) else sign_in(cell):
        return sign
    raise ValueError(
        f"currency {cell!r} is unknown; write its code, such as EUR, "
        "or load with --column currency= --currency CODE"
    )


def _is_total(cells: Sequence[Cell], named: Cells) -> bool:
    if "sku" in named and "name" in named:
        return False
    return bool(_TOTAL.fullmatch(str(next(cell for cell in cells if cell != ""))))


def _formula_fault(field: str, cell: Cell) -> str:
    if cell == UNCALCULATED:
        return (
            f"{field} is a formula with no saved value; open the file in a spreadsheet and save it"
        )
    return f"{field} is the formula error {cell}"


@lru_cache(4096)
def _whole_size(text: str) -> tuple[float, str] | None:
    """`100 г` or `25 x 2 г`, in one cell."""
    size = read_measure(text[:200])
    return (size.amount, size.units) if size else None


def _is_measured(amount: Cell, units: str | None) -> bool:
    size = _size_in_units(units) if units else None
    return bool(size and size.base_units != "pcs" and as_text(amount)[0].isdigit())


@lru_cache(256)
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

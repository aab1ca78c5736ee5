"""Pack sizes, from a label or from a product's name."""

import re
from dataclasses import dataclass
from typing import Literal

from crawlsuite.extract.numbers import NUMBER, to_number

BaseUnits = Literal["g", "ml", "pcs"]


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: float
    units: str
    base_amount: float
    base_units: BaseUnits


@dataclass(frozen=True, slots=True)
class _Unit:
    spellings: str
    name: str
    base_units: BaseUnits
    in_base: float = 1
    in_name: float = 1

    def of(self, amount: float) -> Quantity:
        shown, base = round(amount * self.in_name, 6), round(amount * self.in_base, 6)
        return Quantity(shown, self.name, base, self.base_units)


_FLUID_OUNCE = 29.5735295625
_GRAM = _Unit(r"г|гр|грамм?(?:а|ов)?|g|gr|gms?|gram(?:me)?s?", "г", "g")
_PIECE = _Unit(
    r"шт|штук[аиу]?|уп|упак|упаков(?:к[аиу]|ок)|пак|пакет(?:ик)?(?:а|ов)?|пир|пирамид(?:к[аиу]|ок)"
    r"|саше|капсул[аы]?|стик(?:а|ов)?|pcs?|pieces?|ct|count|(?:tea ?)?bags?|sachets?|pyramids?",
    "шт",
    "pcs",
)
_UNITS = (
    _GRAM,
    _Unit(r"кг|килограмм?(?:а|ов)?|kgs?|kilo(?:gram)?s?", "кг", "g", 1000),
    _Unit(r"мл|миллилитр(?:а|ов)?|ml", "мл", "ml"),
    _Unit(r"л|литр(?:а|ов)?|l|lit(?:er|re)s?", "л", "ml", 1000),
    _Unit(r"fl\.? ?oz", "мл", "ml", _FLUID_OUNCE, _FLUID_OUNCE),
    _Unit(r"oz|ounces?", "oz", "g", 28.349523125),
    _Unit(r"lbs?|pounds?", "lb", "g", 453.59237),
    _PIECE,
)
_UNIT = "(?:{})(?![^\\W\\d_xх]|[xх][^\\W\\d])".format(
    "|".join(f"(?P<unit{n}>{unit.spellings})" for n, unit in enumerate(_UNITS))
)
_TERM = re.compile(
    rf"(?:(?<![\d.,/])(?:(?P<whole>\d) )?(?P<over>[1-7])/(?P<under>[2348]|16)(?!\d)"
    rf"|(?P<number>{NUMBER}))(?: ?{_UNIT})?"
)
_UNIT_ALONE = re.compile(rf"(?:^|(?<!\d)/|\bза |\bper ) ?{_UNIT}\.?$")
_TIMES = re.compile(r"\.? ?(?:[xх×*]|по) ?")
_RANGE = re.compile(r"[-–—…]|\.{2,3}| [-–—] | до | to ")
_YEARS = range(1950, 2100)


@dataclass(frozen=True, slots=True)
class _Term:
    value: float
    unit: _Unit | None
    gap: str  # The text between the term before and this one.


def read_quantity(text: str) -> Quantity | None:
    """The first weight or volume in the text, else the first count. A range is no size."""
    text = " ".join(text.lower().split())
    terms = _terms(text)
    counts = []
    for n, term in enumerate(terms):
        before = terms[n - 1] if n else None
        after = terms[n + 1] if n + 1 < len(terms) else None
        if not term.unit or not term.value or _is_range(before, term) or _is_range(term, after):
            continue
        if term.unit is _PIECE:
            counts.append(term.value)
        elif before and _is_count(before) and _TIMES.fullmatch(term.gap):
            return term.unit.of(term.value * before.value)
        elif after and _is_count(after) and _TIMES.fullmatch(after.gap):
            return term.unit.of(term.value * after.value)
        else:
            return term.unit.of(term.value)
    if counts:
        return _PIECE.of(counts[0])
    alone = _UNIT_ALONE.search(text)
    unit = _unit(alone) if alone else None
    return unit.of(1) if unit else None


def _terms(text: str) -> list[_Term]:
    terms, end = [], 0
    for match in _TERM.finditer(text):
        unit = _unit(match)
        value = _value(match, unit)
        if unit is _GRAM and _is_year(match, value):
            unit = None
        terms.append(_Term(value, unit, text[end : match.start()]))
        end = match.end()
    return terms


def _unit(match: re.Match[str]) -> _Unit | None:
    group = match.lastgroup or ""
    return _UNITS[int(group.removeprefix("unit"))] if group.startswith("unit") else None


def _value(match: re.Match[str], unit: _Unit | None) -> float:
    number = match["number"]
    if not number:
        return int(match["whole"] or 0) + int(match["over"]) / int(match["under"])
    if unit and unit.in_base > 100 and re.fullmatch(r"\d+[.,]\d{3}", number):
        return float(number.replace(",", "."))  # "1,250 кг" is not over a tonne.
    lead, _, rest = number.partition(" ")
    if rest and not _is_thousands(
        lead, rest, match.string[max(0, match.start() - 2) : match.start()]
    ):
        return to_number(rest)
    return to_number(number)


def _is_thousands(lead: str, rest: str, before: str) -> bool:
    """In "Купаж № 1 200 г" and "Blend 69 100 g", the first number ends the name."""
    if "№" in before or "#" in before:
        return False
    return not before or lead == "1" or rest == "000" or (rest == "500" and len(lead) == 1)


def _is_year(match: re.Match[str], value: float) -> bool:
    """The Russian "г" stands for both gram and year. Only 2000 is a likely weight too."""
    number = match["number"] or ""
    if not (number.isdigit() and value in _YEARS and match[0].endswith("г")):
        return False
    lead = match.string[max(0, match.start() - 12) : match.start()]
    return value != 2000 or bool(re.search("урожа|сбор|выпуск|год", lead))


def _is_count(term: _Term) -> bool:
    return term.unit in (None, _PIECE) and term.value >= 1 and term.value.is_integer()


def _is_range(low: _Term | None, high: _Term | None) -> bool:
    if not (low and high and low.unit in (None, high.unit) and _RANGE.fullmatch(high.gap)):
        return False
    # In "Blend 5 - 100 g" and "7542-357 г", the first number belongs to the name.
    return low.value < high.value and (" " not in high.gap or high.value <= 3 * low.value)

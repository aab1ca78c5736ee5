"""The numbers in a text, each with its unit if it measures a pack."""

import re
from dataclasses import dataclass
from itertools import pairwise

from crawlsuite.extract import size_words as words
from crawlsuite.extract.numbers import NUMBER, to_number
from crawlsuite.extract.units import ANY_UNIT, GRAM, OUNCE, POUND, Unit, read_unit

MEASURE = re.compile(
    r"(?:(?<![\d.,/])(?:(?P<whole>\d) )?(?P<over>[1-7])/(?P<under>[2348]|16)(?!\d)"
    rf"|(?P<number>{NUMBER}|(?<![\w.])\.\d{{1,3}}))"
    rf"(?:(?P<joint>[ -]?)(?P<unit>{ANY_UNIT})(?![^\W_xх]|[xх](?! ?\d)))?",
    re.IGNORECASE,
)
_YEARS = range(1950, 2100)
_IN_A_WORD = re.compile(r"(?:[A-Z]|(?<![a-z])[a-zA-Z]{0,2}[a-z])$")
_AFTER_TIMES = re.compile(rf"(?:^|[ (,]|\d(?:{ANY_UNIT})?)x$", re.IGNORECASE)
_IN_A_CODE = re.compile(r"(?:[A-Z\d][-/]|#|\d[wW] ?[xX/]? ?|\b(?i:size|uk|us|eu|model) )$")
_CODE_GOES_ON = re.compile(r"[-/](?:[^\W\d]{1,3}\b|[^\W\d]+\d|0\d)")
_TIMES_A_NUMBER = re.compile(rf"{words.TIMES.pattern}\d", re.IGNORECASE)
_NETWORKS_AND_MEMORY = (2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 128, 256, 512)
_MAX_LITRES = 25  # Above it, "34L" is a leg's length or a model.


@dataclass(slots=True)
class Term:
    value: float
    unit: Unit | None
    gap: str  # The text between the term before and this one.
    rest: str  # All that follows it.

    @property
    def is_measure(self) -> bool:
        return self.unit is not None and self.unit.base_units != "pcs"

    @property
    def is_count(self) -> bool:
        is_whole = self.value >= 1 and self.value.is_integer()
        return is_whole and not self.is_measure and not words.LENGTH_AFTER.match(self.rest)


def read_terms(text: str) -> list[Term]:
    """A number that is surely no size or count has the value 0."""
    terms: list[Term] = []
    end = 0
    for match in MEASURE.finditer(text):
        unit = read_unit(match["unit"]) if match["unit"] else None
        term = Term(
            float(_value(match, unit)), unit, text[end : match.start()], text[match.end() :]
        )
        end = match.end()
        if _is_code(match, term) or _is_year(match, term) or _measures_something_else(term):
            term.value = 0
        if unit is OUNCE and terms and terms[-1].unit is POUND and term.gap in (" ", ". "):
            terms[-1].value += term.value / 16
        else:
            terms.append(term)
    for low, high in [pair for pair in pairwise(terms) if _is_range(*pair)]:
        low.value = high.value = 0
    return terms


def _value(match: re.Match[str], unit: Unit | None) -> float:
    number = match["number"]
    if not number:
        return int(match["whole"] or 0) + int(match["over"]) / int(match["under"])
    if number.startswith(".") or (
        unit and unit.in_base > 100 and re.fullmatch(r"\d+[.,]\d{3}", number)
    ):
        return float(number.replace(",", "."))  # "1,250 кг" is not over a tonne.
    lead, _, rest = number.partition(" ")
    before = match.string[max(0, match.start() - 2) : match.start()]
    return to_number(rest if rest and not _is_thousands(lead, rest, before) else number)


def _is_thousands(lead: str, rest: str, before: str) -> bool:
    """In "Купаж № 1 200 г" and "Blend 69 100 g", the first number ends the name."""
    if "№" in before or "#" in before or before[-1:].isalpha():
        return False
    return not before or lead == "1" or rest == "000" or (rest == "500" and len(lead) == 1)


def _is_code(match: re.Match[str], term: Term) -> bool:
    """As "MEDB05LX", "WRT-54G", "5G" and "32W 34L" are."""
    before, number = match.string[: match.start()][-12:], match["number"] or ""
    is_multiplied = bool(_AFTER_TIMES.search(before))
    is_glued = not is_multiplied and _IN_A_WORD.search(before)
    if " " not in number and (is_glued or re.match(r"0\d", number)):
        return True
    letter = match["unit"]
    if letter not in ("g", "G", "GM", "l", "L"):
        return False
    if words.ELECTRONICS.search(match.string) or _CODE_GOES_ON.match(term.rest):
        return True
    if match["joint"]:
        return match["joint"] == "-"
    if _IN_A_CODE.search(before):
        return True
    if is_multiplied or words.TIMES.fullmatch(term.gap) or _TIMES_A_NUMBER.match(term.rest):
        return False
    if letter == "g":
        return term.value in (3, 4, 5) and match[0] != match.string
    return term.value in _NETWORKS_AND_MEMORY if "G" in letter else term.value > _MAX_LITRES


def _is_year(match: re.Match[str], term: Term) -> bool:
    """The Russian "г" stands for both gram and year. Only 2000 is a likely weight too."""
    if not ((match["number"] or "").isdigit() and term.value in _YEARS):
        return False
    if term.unit is GRAM and match["unit"].lower() == "г":
        return term.value != 2000 or bool(
            re.search("урожа|сбор|выпуск|год", term.gap[-12:].lower())
        )
    return not term.is_measure and term.value != 2000


def _measures_something_else(term: Term) -> bool:
    is_limit = words.LIMIT_BEFORE.search(term.gap[-16:])
    return term.is_measure and bool(is_limit or words.OTHER_MEASURE_AFTER.match(term.rest))


def _is_range(low: Term, high: Term) -> bool:
    if not (words.RANGE.fullmatch(high.gap) and high.unit):
        return False
    if low.unit:
        return low.unit is high.unit and low.value != high.value
    # In "Blend 5 - 100 g" and "7542-357 г", the first number belongs to the name.
    is_dashed = high.gap.strip() in "-–—" and " " in high.gap
    return 0 < low.value < high.value and not (is_dashed and high.value > 3 * low.value)

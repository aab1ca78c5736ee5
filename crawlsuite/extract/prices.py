"""Prices, from text."""

import re

from crawlsuite.extract.currencies import DECIMALS, SIGN, VAGUE_SIGN, read_currency
from crawlsuite.extract.numbers import NUMBER, to_number

_LETTER = r"[^\W\d_]"
_AMOUNT = re.compile(
    r"(?P<label>(?:/|скидка|экономия|выгода|\bsave):?\s{0,3}|(?<![\w₽.])[-−])?"
    rf"(?P<before>(?<!{_LETTER})(?<!\d)(?<!\d\s){SIGN}\.?\s?|[$€£]\s?)?"
    rf"(?P<number>{NUMBER})\s{{0,3}}"
    rf"(?:(?P<after>{SIGN}|(?=\w\w){VAGUE_SIGN}\.?$)(?!{_LETTER})"
    r"(?:\.?\s{0,3}(?P<kopecks>\d\d?)\s{0,3}коп)?"
    rf"|(?P<word>%|(?!за\b|до\b|per\b){_LETTER}))?",
    re.IGNORECASE,
)
_ADJOINING = re.compile(r"\s*+(?:[-–—]|до)?\s*+")
ON_REQUEST = re.compile(r"запрос|уточн|договорн|request", re.IGNORECASE)


def read_price(text: str) -> float | None:
    """The first sum of money, else the first number that stands alone. Zero is no price."""
    amounts = [match for match in _AMOUNT.finditer(text) if not match["label"]]
    sums = [match for match in amounts if match["before"] or match["after"]]
    bare = [match for match in amounts if not match["word"]]
    found = sums or bare
    if not found or (not sums and ON_REQUEST.search(text)):
        return None
    first = found[0]
    # Of two prices side by side, or of a range, only the second may carry the sign.
    if bare and _ADJOINING.fullmatch(text[bare[0].end("number") : first.start("number")]):
        first = bare[0]
    decimals = DECIMALS.get(read_currency(first[0]) or "", 2)
    return round(to_number(first["number"], decimals) + int(first["kopecks"] or 0) / 100, 6) or None


def plain_price(value: object) -> float | None:
    """A price written for programs, in an attribute or in JSON, where a dot is a decimal point."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    return (float(text) or None) if re.fullmatch(r"\d{1,12}(\.\d+)?", text) else read_price(text)

"""Reads a number that a person typed, and refuses to guess."""

import re
import unicodedata

from crawlsuite.extract.currencies import SIGN

_SIGN_AT_AN_END = re.compile(rf"^(?:{SIGN})(?:(?<=[^\W\d])\.)?|(?:{SIGN})\.?$", re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = re.compile(
    r"""
    (?P<whole> \d* | [1-9]\d{0,2} (?P<group>[ .,'’]) \d{3} (?: (?P=group) \d{3} )* )
    (?: (?!(?P=group)) [.,] (?P<fraction>\d+) )?
    (?P<exponent> [eE][+-]?\d+ )?
    """,
    re.VERBOSE,
)


def read_number(text: str) -> float:
    """`1 234,50 ₽` and `1,234.50` are both 1234.5. A ValueError's text completes "The value…"."""
    if text.isdecimal():
        return float(text)
    digits = " ".join(_SIGN_AT_AN_END.sub("", unicodedata.normalize("NFKC", text).strip()).split())
    if _AMBIGUOUS.fullmatch(digits):
        whole, rest = re.split("[.,]", digits)
        raise ValueError(f"is ambiguous: write {whole}{rest} or {digits}0")
    number = _NUMBER.fullmatch(digits.removeprefix("-"))
    if not number or not (number["whole"] or number["fraction"]):
        raise ValueError("is not a number")
    whole = re.sub(r"\D", "", number["whole"])
    value = float(f"{whole}.{number['fraction'] or 0}{number['exponent'] or ''}")
    return -value if digits.startswith("-") else value

"""Reads a number that a person typed, and refuses to guess."""

import re

_CURRENCY = re.compile(r"[₽$€£]|руб(?:л[а-я]+)?\.?|р\.?$|rub|usd|eur", re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = re.compile(
    r"""
    (?P<whole> \d* | [1-9]\d{0,2} (?P<group>[ .,'’]) \d{3} (?: (?P=group) \d{3} )* )
    (?: (?!(?P=group)) [.,] (?P<fraction>\d+) )?
    """,
    re.VERBOSE,
)


def read_number(text: str) -> float:
    """`1 234,50 ₽` and `1,234.50` are both 1234.5. A ValueError's text completes "The value…"."""
    digits = " ".join(_CURRENCY.sub("", text).split())
    if _AMBIGUOUS.fullmatch(digits):
        whole, rest = re.split("[.,]", digits)
        raise ValueError(f"is ambiguous: write {whole}{rest} or {digits}0")
    number = _NUMBER.fullmatch(digits.removeprefix("-"))
    if not number or not number[0]:
        raise ValueError("is not a number")
    value = float(f"{re.sub(r'[^0-9]', '', number['whole'])}.{number['fraction'] or 0}")
    return -value if digits.startswith("-") else value

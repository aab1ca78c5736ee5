"""Currencies and their signs. scripts/list_currencies.py makes the table from CLDR."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from itertools import groupby

_TABLE = files("crawlsuite.extract").joinpath("currencies.csv").read_text(encoding="utf-8")
_ROWS = [line.split(",") for line in _TABLE.splitlines()]
DECIMALS = {code: int(decimals) for code, decimals, *_ in _ROWS}

# What shops write and CLDR does not have.
_IN_USE = {
    "AED": "Dhs,درهم",
    "AUD": "AU$,AU $,A $",
    "BYN": "б.р,бел. руб,бел.руб,руб,р,рубль,рубля,рубли,рублей,рублях",
    "CAD": "C$,C $,CA $,CAD$,CDN$",
    "CHF": "Fr,SFr",
    "CNY": "元,RMB,元人民币,人民币",
    "EGP": "E£,جنيه",
    "EUR": "Euro,Euros,евро",
    "HKD": "$,HK $,元",
    "HUF": "Ft",
    "IDR": "Rp",
    "ILS": 'ש"ח,ש״ח',
    "INR": "Rs",
    "JPY": "円",
    "KRW": "원,￦",
    "KWD": "KD",
    "KZT": "тг,тенге",
    "MAD": "Dhs,درهم",
    "MDL": "lei",
    "MYR": "RM",
    "NOK": "kr",
    "NPR": "Rs",
    "NZD": "NZ $",
    "RON": "lei",
    "RSD": "дин,рсд",
    "RUB": "руб,р,рубль,рубля,рубли,рублей,рублях,RUR",
    "SAR": "ريال,SR",
    "SGD": "S$,SG$",
    "THB": "บาท",
    "TRY": "TL",
    "TWD": "元,NT $,NTD",
    "UAH": "грн",
    "USD": "US $,U$S",
    "VND": "đ,VNĐ",
}
# A sign that several currencies share means nothing alone, except these.
_USUAL = {"£": "GBP", "lei": "RON", "c$": "CAD"} | dict.fromkeys(
    _IN_USE["RUB"].lower().split(","), "RUB"
)
_WORDS = {"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "PHP", "SOS", "TOP", "TRY"}
_WORDS |= {"CVE", "KGS", "SSP", "Fr", "SR", "KD", "КМ", "ر", "ден", "B/", "сом"}
_OFTEN_SMALL = {"USD", "EUR", "GBP", "CHF", "RUB", "UAH", "BYN", "KZT", "PLN", "CZK", "HUF", "RON"}
_OFTEN_SMALL |= {"SEK", "NOK", "DKK", "BGN", "CAD", "AUD", "NZD", "INR", "JPY", "CNY", "AED", "VND"}


def _signs() -> tuple[dict[str, set[str]], set[str], set[str]]:
    """What each sign can stand for; those that say "money" anywhere; those that may be words."""
    meanings, clear, vague = defaultdict(set), set(), set()
    for code, _, _, *listed in _ROWS:
        in_use = _IN_USE[code].split(",") if code in _IN_USE else []
        for sign in (code, *listed, *in_use):
            meanings[sign.lower()].add(code)
            is_letters = sign.isascii() and sign.isalpha()
            if sign in _WORDS or (is_letters and sign != code and sign not in in_use):
                vague.add(sign)
            elif sign == code and code not in _OFTEN_SMALL:
                clear.add(sign)
            else:
                clear |= {sign, sign.lower(), sign.upper(), sign.capitalize()}
    return dict(meanings), clear, vague - clear


def _any_of(signs: set[str]) -> str:
    """A pattern that prefers the longest. Grouped by first letter, hundreds are quick to try."""
    ordered = sorted(signs, key=lambda sign: (sign[0], -len(sign), sign))
    groups = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(sign[1:]) for sign in group)})"
        for first, group in groupby(ordered, key=lambda sign: sign[0])
    )
    return f"(?-i:{'|'.join(groups)})".replace("\\ ", r"[ \xa0\u202f]")


_MEANINGS, _CLEAR, _VAGUE = _signs()
SIGN = _any_of(_CLEAR)
VAGUE_SIGN = _any_of(_VAGUE)  # "R", "KM", "TOP": money only in a price's own label.
_NAMED = re.compile(rf"(?<![^\W\d_]){SIGN}(?![^\W\d_])")
_PRICE_LABEL = re.compile(rf"({VAGUE_SIGN})\.?(?:\s?\d[\d\s.,]*)?|\d[\d\s.,]*({VAGUE_SIGN})\.?")


def read_currency(text: str, likely: Iterable[str | None] = ()) -> str | None:
    """The ISO code of the first currency that the text names.

    For a sign that several share, it is the first of the `likely` codes that the sign fits.
    """
    sign = sign_in(text) or ""
    codes = meanings(sign)
    if len(codes) == 1:
        return min(codes)
    return next((code for code in likely if code in codes), _USUAL.get(sign.lower()))


def sign_in(text: str) -> str | None:
    """The first sign or code of a currency in the text, as it is written there."""
    if named := _NAMED.search(text):
        return named[0]
    label = _PRICE_LABEL.fullmatch(text.strip()[:40])
    return label[1] or label[2] if label else None


def names_currency(text: str) -> bool:
    return bool(_NAMED.search(text))


def meanings(sign: str) -> set[str]:
    """The currencies that a sign can stand for."""
    return _MEANINGS.get(" ".join(sign.split()).removesuffix(".").lower(), set())


def agreed_currency(first: str | None, second: str) -> str | None:
    """The more exact of two codes or signs, if they can mean one currency: CAD of `$` and CAD."""
    if not (first and meanings(first)):
        return second
    can_agree = meanings(first) & meanings(second)
    return min(first, second, key=lambda sign: len(meanings(sign))) if can_agree else None


def currency_code(text: str | None) -> str | None:
    """The code, if the text is one. For values that are written for programs."""
    code = (text or "").strip().upper().replace("RUR", "RUB")
    return code if code in DECIMALS else None


@lru_cache
def currencies_of(country: str) -> tuple[str, ...]:
    """Those in use in the country with this ISO code."""
    return tuple(code for code, _, countries, *_ in _ROWS if country.upper() in countries.split())

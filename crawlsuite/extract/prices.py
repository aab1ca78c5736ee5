"""Prices and their currencies, from text."""

import re

from crawlsuite.extract.numbers import NUMBER, to_number

_CURRENCIES = {
    "BYN": r"byn|бел\. ?руб",
    "RUB": r"₽|руб(?:л[а-я]{1,2})?|р|rub|rur",
    "CAD": r"ca? ?\$|cad",
    "AUD": r"au? ?\$|aud",
    "NZD": r"nz ?\$|nzd",
    "BRL": r"r\$|brl",
    "TWD": r"nt ?\$|twd",
    "HKD": r"hk ?\$|hkd",
    "MXN": r"mx ?\$|mxn",
    "SGD": r"s\$|sgd",
    "USD": r"(?:us ?)?\$|usd",
    "EUR": r"€|eur|евро",
    "GBP": r"£|gbp",
    "KZT": r"₸|kzt|тг|тенге",
    "UAH": r"₴|uah|грн",
    "CHF": r"chf",
    "PLN": r"zł|pln",
    "CZK": r"kč|czk",
    "HUF": r"huf",
    "RON": r"lei|ron",
    "BGN": r"лв|bgn",
    "TRY": r"₺|tl",
    "SEK": r"sek",
    "NOK": r"nok",
    "DKK": r"dkk",
    "INR": r"₹|inr",
    "ILS": r"₪|ils",
    "JPY": r"円|jpy",
    "CNY": r"cny|rmb",
    "KRW": r"₩|원|krw",
    "THB": r"฿|thb",
    "VND": r"₫|vnd",
    "AED": r"aed",
}
_SIGN = "|".join(_CURRENCIES.values())
SIGN = rf"{_SIGN}|kr|[¥￥元]|rs|rp"  # With those that several currencies share.
_LETTER = r"[^\W\d_]"
_CURRENCY = re.compile(
    rf"(?<!{_LETTER})(?:"
    + "|".join(f"(?P<{code}>{signs})" for code, signs in _CURRENCIES.items())
    + rf")(?!{_LETTER})",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?P<label>(?:/|скидка|экономия|выгода|\bsave):?\s{0,3}|(?<![\w₽.])[-−])?"
    rf"(?P<before>[$€£]\s?)?(?P<number>{NUMBER})\s{{0,3}}"
    rf"(?:(?P<after>{_SIGN})(?!{_LETTER})(?:\.?\s{{0,3}}(?P<kopecks>\d\d?)\s{{0,3}}коп)?"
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
    return round(to_number(first["number"]) + int(first["kopecks"] or 0) / 100, 6) or None


def read_currency(text: str) -> str | None:
    """The ISO code of the first currency that the text names."""
    match = _CURRENCY.search(text)
    return match.lastgroup if match else None


def plain_price(value: object) -> float | None:
    """A price written for programs, in an attribute or in JSON, where a dot is a decimal point."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    return (float(text) or None) if re.fullmatch(r"\d{1,12}(\.\d+)?", text) else read_price(text)

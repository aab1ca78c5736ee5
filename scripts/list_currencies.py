"""Writes crawlsuite/extract/currencies.csv from Babel's CLDR data.

A row is a code, its decimals, its countries and its signs.
The signs are spread over a thousand locale files, which take seconds to load.
"""

from collections import defaultdict
from pathlib import Path

from babel import Locale
from babel.core import get_global
from babel.localedata import locale_identifiers
from babel.numbers import get_currency_precision

TABLE = Path(__file__).parents[1] / "crawlsuite/extract/currencies.csv"
_SINCE = 2022  # Shops go on showing a currency for years after its end.


def table() -> str:
    countries, signs = defaultdict(set), defaultdict(set)
    for country, history in get_global("territory_currencies").items():
        for code, _start, end, is_tender in history:
            if is_tender and (end is None or end[0] >= _SINCE):
                countries[code].add(country)
    for locale in map(Locale.parse, locale_identifiers()):
        for code in countries:
            if locale.territory in countries[code] or str(locale) == "en":
                sign = locale.currency_symbols.get(code, code)
                signs[code].add(sign.strip("\u200b\u200e\u200f.").replace("\u202f", " "))
    rows = (
        (
            code,
            str(get_currency_precision(code)),
            " ".join(sorted(used)),
            *sorted(signs[code] - {code, ""}),
        )
        for code, used in sorted(countries.items())
    )
    return "".join(",".join(row) + "\n" for row in rows)


if __name__ == "__main__":
    TABLE.write_text(table(), encoding="utf-8")

"""The product in the JSON that a page keeps for its own scripts."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from crawlsuite.extract.currencies import currency_code
from crawlsuite.extract.gtins import GTIN_KEYS, read_gtin
from crawlsuite.extract.json_values import objects
from crawlsuite.extract.markup import Document
from crawlsuite.extract.prices import plain_price
from crawlsuite.shops.reading.claims import Claim, image_urls, load_json, words_in

_PRICE = re.compile(r"""rice["']?\s?:\s?["']?(\d{1,9}(?:\.\d{1,4})?)(?![\d,]\d)""")
_SKU = re.compile(r"""(?:sku|SKU|Sku)["']?\s?[:=]\s?["']?([\w./-]{3,40})""")
# A pattern with a fixed start is found fastest, so each key has its own.
_GTINS = [
    re.compile(rf"""{key}\d{{0,2}}["']?\s?:\s?["']?(\d{{8,14}})\b""")
    for key in ("barcode", "ean", "EAN", "gtin", "upc")
]
# Text, a list of it, or an object with a name. JSON inside a string has its quotes escaped.
_NAMED = (
    r"""(?:_?[nN]ame)?\\?["']?\s?[:=]\s?(?:\[|\{[^{}]{0,80}?"name\\?":\s?)?"""
    r"""(?:\\?"([^"\n]{2,60}?)\\?"|'([^'\n]{2,60})')"""
)
_BRANDS = [re.compile(key + _NAMED) for key in ("rand", "vendor", "anufacturer")]
_CURRENCY = re.compile(
    r"""urrency(?:_?[cC]ode"""
    r"""|_?[iI]so\w{0,5})?\\?["']?\s?[:=]\s?(?:\{"\w{1,12}":)?\\?["']([A-Z]{3})\b"""
)
_MAX_TRACKER = 20_000  # Characters. Longer scripts are libraries, or hold the whole catalogue.
_MAX_MENTIONS = 100
_MAX_STATE = 5000  # Objects looked at in an application's state.


class Scripts:
    def __init__(self, page: Document) -> None:
        self._page = page
        self._scripts = [(node, node.text()) for node in page.tree.tags("script")]
        self.exist = bool(self._scripts)
        self._trackers = "\n".join(text for _, text in self._scripts if len(text) < _MAX_TRACKER)

    def prices(self) -> set[float]:
        """Those in dataLayer and the like. They may be any product's, so they only confirm."""
        return set(map(float, _PRICE.findall(self._trackers)))

    def currency(self) -> str | None:
        """The one that most mentions in scripts name. A switcher's list names each once."""
        named = (code for _, text in self._scripts for code in _CURRENCY.findall(text))
        return agreed(list(filter(currency_code, named)))

    def report(self, number: str) -> bool:
        """Whether a tracker has this number as a whole value."""
        return any(f"{mark}{number}{mark}" in self._trackers for mark in "\"'")

    def sole_sku(self) -> str | None:
        """The SKU that trackers report, if most of them agree on one."""
        found = [sku for sku in _SKU.findall(self._trackers) if any(map(str.isdigit, sku))]
        return found[0] if found and 2 * found.count(found[0]) >= len(found) else None

    def sole_gtin(self) -> str | None:
        codes = {code for key in _GTINS for code in key.findall(self._trackers)}
        found = set(filter(None, map(read_gtin, codes)))
        return found.pop() if len(found) == 1 else None

    def brands(self) -> list[str]:
        """Each mention of a brand, whichever product's it is."""
        found = (one for key in _BRANDS for _, text in self._scripts for one in key.finditer(text))
        quoted = (f'["{one[1] or one[2]}"]' for one in islice(found, _MAX_MENTIONS))
        return list(filter(None, (words_in(load_json(text)) for text in quoted)))

    def products(self) -> list[Claim]:
        return list(islice(self._state(), 5))

    def _state(self) -> Iterator[Claim]:
        for node, text in self._scripts:
            if node.id != "__NEXT_DATA__":
                continue
            queue = objects(load_json(text))
            for thing in islice(queue, _MAX_STATE):
                for key, value in thing.items():
                    if not isinstance(value, dict):
                        continue  # A list holds other products.
                    queue.append(value)
                    if re.search("product|item", key, re.I) and (claim := _in_state(value)):
                        yield claim


def agreed(values: list[str]) -> str | None:
    """The value that makes up more than half."""
    value, count = Counter(values).most_common(1)[0] if values else (None, 0)
    return value if 2 * count > len(values) else None


def _in_state(item: dict[str, Any]) -> Claim | None:
    stated = next(filter(None, map(item.get, ("salePrice", "currentPrice", "price"))), None)
    money = stated if isinstance(stated, dict) else item
    claim = Claim(
        "__NEXT_DATA__",
        name=words_in(item, "name", "title"),
        sku=words_in(item, "sku"),
        gtin=read_gtin(words_in(item, *GTIN_KEYS, "barcode")),
        brand=words_in(item.get("brand") or item.get("brandName"), "name"),
        price=plain_price(words_in(stated, "current", "value", "amount")),
        currency=currency_code(words_in(money, "currency", "currencyCode")),
        availability="OutOfStock"
        if False in (item.get("available"), item.get("inStock"))
        else None,
        description=words_in(item, "description"),
        images=image_urls(item.get("images")),
    )
    return claim if claim.name and claim.price else None

"""A product's size, from its labels or its variant's options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from crawlsuite.extract.numbers import NUMBER, to_number
from crawlsuite.extract.quantities import read_quantity, without_quantity
from crawlsuite.extract.size_words import UNCOUNTED_PACK, pack_counts
from crawlsuite.extract.units import PIECE, is_cyrillic, spelt
from crawlsuite.items import Product

_SINGLE = re.compile(r"\b(?:single|each|einzeln|à l'unité|поштучно)\b(?! \w{7})", re.IGNORECASE)
_BARE_COUNT = re.compile(r"(?:^|/ )(?:[x×] ?(\d{1,3})|(\d{1,3}) ?[x×])(?:$| /)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Size:
    amount: float = 1
    units: str = PIECE.latin
    known: bool = False


def read_size(*labels: str | None) -> Size:
    """The size in the first label that has one. A number with no units is a stand-in."""
    texts = [label for label in labels if label]
    quantities = [quantity for text in texts if (quantity := read_quantity(text))]
    if quantities:
        # "/шт" says nothing about a pack that another label weighs.
        best = min(quantities, key=lambda size: (size.amount, size.base_units) == (1, "pcs"))
        return Size(best.amount, best.units, known=True)
    numbers = (text.strip("/ ") for text in texts)
    return next((Size(to_number(n) or 1) for n in numbers if re.fullmatch(NUMBER, n)), Size())


def with_size(product: Product, size: Size) -> Product:
    """The units are put in the script of the product's page."""
    cyrillic = is_cyrillic(size.units, product.name, product.category, product.description)
    units = spelt(size.units, cyrillic=cyrillic)
    return replace(product, amount=size.amount, units=units, size_known=size.known)


def variant_sizes(whole: Product, options: Sequence[str | None]) -> list[Size]:
    name = whole.name or ""
    sizes = [_option_size(name, option or "") for option in options]
    if any(size.known for size in sizes):
        return sizes
    if any(_may_multiply(option or "") for option in options) and len(options) > 1:
        return sizes
    if len(options) == 1:
        return [Size(whole.amount, whole.units, known=True)] if whole.size_known else sizes
    # Flavours and colours share the size in the name.
    named = read_size(name)
    return [named] * len(options) if named.known else sizes


@lru_cache(4096)
def other_options(variant: str | None) -> str:
    """A variant's options without its pack size: "Tin" of "50 g / Tin"."""
    return " / ".join(filter(None, map(without_quantity, (variant or "").split(" / "))))


def _option_size(name: str, option: str) -> Size:
    """A count, such as "Case of 24", multiplies the size in the name."""
    own = read_quantity(option)
    if own and own.base_units != "pcs":
        return Size(own.amount, own.units, known=True)
    counts = pack_counts(option) | {int(m[1] or m[2]) for m in _BARE_COUNT.finditer(option)}
    named = read_quantity(name)
    if own and not counts and named and named.base_units == "ml":
        counts = {int(own.amount)}
    if not counts and named and _SINGLE.search(option):
        counts = {1}
    if len(counts) == 1 and named and (own is None or own.amount in counts):
        return read_size(f"{name[:250]} (pack of {counts.pop()})")
    return Size(own.amount, own.units, known=True) if own else Size()


def _may_multiply(option: str) -> bool:
    return any(map(str.isdigit, option)) or bool(UNCOUNTED_PACK.search(option))

"""How much of labelled product pages is read right."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import urlsplit

from crawlsuite.extract.currencies import meanings
from crawlsuite.matching.marks import names_brand

FIELDS = ("price", "currency", "sku", "gtin", "brand", "regular_price", "availability")
Verdict = Literal["right", "wrong", "missed", "unlabelled", "blank"]
Fields = Mapping[str, Any]


def is_left_out(url: str) -> bool:
    """Two sites in five are never looked at while the reader is tuned."""
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    return hashlib.sha256(site.encode()).digest()[0] % 5 >= 3


def verdict(field: str, labels: Fields, found: Fields) -> Verdict:
    label, value = labels.get(field), found.get(field)
    accepted = label if isinstance(label, list) else [label] if label else []
    if not accepted:
        return "unlabelled" if value else "blank"
    if not value:
        return "missed"
    return "right" if any(_agrees(field, one, value) for one in accepted) else "wrong"


def summary(field: str, pages: Sequence[tuple[Fields, Fields]]) -> str:
    """In F1, a value on a page with no label counts against precision."""
    count = Counter(verdict(field, labels, found) for labels, found in pages)
    right, wrong, extra = count["right"], count["wrong"], count["unlabelled"]
    wanted = right + wrong + count["missed"]
    if not wanted:
        return f"{field}: no labels"
    f1 = 2 * right / (wanted + right + wrong + extra)
    return (
        f"{field}: {right} of {wanted} right ({right / wanted:.0%}), {wrong} wrong, "
        f"{extra} with no label, F1 {f1:.2f}"
    )


def other_brands(pages: Sequence[tuple[Fields, Fields]]) -> int:
    """Of the wrong brands, those that matching would count as a conflict with the right one."""

    def is_other(labels: str | list[str], brand: str) -> bool:
        accepted = labels if isinstance(labels, list) else [labels]
        return not any(names_brand(one, brand) or names_brand(brand, one) for one in accepted)

    wrong = (page for page in pages if verdict("brand", *page) == "wrong")
    return sum(is_other(labels["brand"], found["brand"]) for labels, found in wrong)


def _agrees(field: str, label: str, value: object) -> bool:
    text = str(value).strip()
    match field:
        case "price" | "regular_price":
            return Decimal(label) == Decimal(text)
        case "currency":  # A label may be the sign as shown.
            return text in meanings(label)
        case "gtin":
            return label.lstrip("0") == text.lstrip("0")
        case "brand":
            return label.strip().casefold() == text.casefold()
    return label == text

"""A page with an unlike name is another product's, or else the shop has been translated."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crawlsuite.shops.identity.marks import Marks, is_priced_alike, marks_of
from crawlsuite.shops.identity.names import Names, replaces_words
from crawlsuite.shops.rows import GONE, Row

_UNLIKE = 0.5
_FEW_PAGES, _SHORT_LIST = 5, 50


class Strangers(NamedTuple):
    """Old rows."""

    replaced: list[Row]
    unknown: list[Row]


def unrecognised(
    stored: Sequence[Row], successors: Mapping[Row, Row], is_whole_shop: bool
) -> list[Row]:
    """The old rows whose name is now another, with no barcode or picture to say otherwise."""
    if not (renamed := _renamed(stored, successors)):
        return []
    rows = *stored, *renamed.values()
    names = Names((row.product.name or "" for row in rows), is_whole_shop=is_whole_shop)
    return [old for old, new in renamed.items() if names.likeness(*_names(old, new)) < _UNLIKE]


def lookalikes(stored: Sequence[Row], successors: Mapping[Row, Row]) -> list[Row]:
    """A short list of a shop's pages cannot show that "Green Tea 100 g" is in many of its names."""
    if len({row.page for row in stored}) > _SHORT_LIST:
        return []
    return [
        old
        for old, new in _renamed(stored, successors).items()
        if replaces_words(*_names(old, new)) and _looks_new(*_marks(old, new))
    ]


def _renamed(stored: Sequence[Row], successors: Mapping[Row, Row]) -> dict[Row, Row]:
    """Those that neither a barcode nor a picture of their own vouches for."""
    renamed = {old: new for old, new in successors.items() if old.product.name != new.product.name}
    if not renamed:
        return {}
    pictures = {(row.page, picture) for row in stored for picture in row.product.images}
    pages_with = Counter(picture for _, picture in pictures)

    def is_vouched(old: Row, new: Row) -> bool:
        was, now = old.product, new.product
        has_its_picture = any(pages_with[one] == 1 for one in {*was.images} & {*now.images})
        return has_its_picture or bool(was.gtin and was.gtin == now.gtin)

    # An earlier release, which set no `checked_at`, may have misread the name.
    trusted = (old for old in renamed if old.checked_at or old.status == GONE)
    return {old: renamed[old] for old in trusted if not is_vouched(old, renamed[old])}


def sort_out(strangers: list[Row], read: Mapping[Row, Row]) -> Strangers:
    """Many pages show whether the shop's language has changed. Of a few, each speaks for itself."""
    kept = [old for old, new in read.items() if old.product.name == new.product.name]
    renamed, unchanged, pages = (len({r.page for r in rows}) for rows in (strangers, kept, read))
    if is_most(renamed, pages):
        return Strangers([], [])
    if is_most(unchanged, pages):
        return Strangers(strangers, [])
    result = Strangers([], [])
    for old in strangers:
        was, now = _marks(old, read[old])
        before, after = map(_alphabets, _names(old, read[old]))
        seems_translated = before != after or renamed > max(1, unchanged)
        if not may_be_translated(was, now):
            result.replaced.append(old)
        elif _other_changes(was, now) or was.sku.isdisjoint(now.sku) or not seems_translated:
            result.unknown.append(old)
    return result


def is_most(pages: int, among: int) -> bool:
    """Whether so many pages speak for the whole shop."""
    return pages > max(_FEW_PAGES, among / 2)


def may_be_translated(old: Marks, new: Marks) -> bool:
    return _other_changes(old, new) < 2


def _other_changes(old: Marks, new: Marks) -> int:
    """A translation keeps the picture, the price, and the numbers in the name."""
    was, now = (set(re.findall(r"\d+", " ".join(marks.name))) for marks in (old, new))
    return _has_new_picture(old, new) + (not is_priced_alike(old, new)) + (was != now)


def _looks_new(old: Marks, new: Marks) -> bool:
    has_new_price = not is_priced_alike(old, new)
    return _has_new_picture(old, new) or (has_new_price and old.sku.isdisjoint(new.sku))


def _has_new_picture(old: Marks, new: Marks) -> bool:
    return bool(old.image and new.image and old.image != new.image)


def _alphabets(name: str) -> set[str]:
    return {unicodedata.name(one, "").partition(" ")[0] for one in name if one.isalpha()}


def _names(old: Row, new: Row) -> tuple[str, str]:
    return old.product.name or "", new.product.name or ""


def _marks(old: Row, new: Row) -> tuple[Marks, Marks]:
    return marks_of(old.page, [old.product]), marks_of(new.page, [new.product])

"""A page with an unlike name is another product's, or else the shop has been translated."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crawlsuite.shops.identity.marks import Marks, is_priced_alike, marks_of
from crawlsuite.shops.identity.names import Names
from crawlsuite.shops.rows import GONE, Row

_UNLIKE = 0.5
_FEW_PAGES = 5


class Strangers(NamedTuple):
    """Old rows."""

    replaced: list[Row]
    unknown: list[Row]


def unrecognised(stored: Sequence[Row], successors: Mapping[Row, Row]) -> list[Row]:
    """The old rows whose name is now another, with no barcode or picture to say otherwise."""
    renamed = {old: new for old, new in successors.items() if old.product.name != new.product.name}
    if not renamed:
        return []
    names = Names(row.product.name or "" for row in (*stored, *renamed.values()))
    images = {(row.page, image) for row in stored for image in row.product.images}
    pages_with = Counter(image for _, image in images)

    def is_another(old: Row, new: Row) -> bool:
        was, now = old.product, new.product
        has_its_picture = any(pages_with[image] == 1 for image in {*was.images} & {*now.images})
        has_its_barcode = was.gtin and was.gtin == now.gtin
        is_unlike = names.likeness(was.name or "", now.name or "") < _UNLIKE
        return is_unlike and not (has_its_picture or has_its_barcode)

    # An earlier release, which set no `checked_at`, may have misread the name.
    trusted = (old for old in renamed if old.checked_at or old.status == GONE)
    return [old for old in trusted if is_another(old, renamed[old])]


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
        was, now = (marks_of(row.page, [row.product]) for row in (old, read[old]))
        if not may_be_translated(was, now):
            result.replaced.append(old)
        elif _other_changes(was, now) or was.sku.isdisjoint(now.sku):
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
    has_new_picture = bool(old.image and new.image and old.image != new.image)
    return has_new_picture + (not is_priced_alike(old, new)) + (was != now)

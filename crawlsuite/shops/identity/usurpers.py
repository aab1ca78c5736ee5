"""Rows that keep their codes while their page has become another product's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from crawlsuite.shops.identity.names import Names
from crawlsuite.shops.rows import GONE, Row

_UNLIKE = 0.5
_FEW_PAGES = 5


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


def is_translation(renamed: Iterable[Row], read: Iterable[Row]) -> bool:
    """Whether so many names are new that it is the shop's language that has changed."""
    pages, all_pages = (len({row.page for row in rows}) for rows in (renamed, read))
    return pages > max(_FEW_PAGES, all_pages / 2)

"""Rows that keep their codes while their page has become another product's."""

from collections import Counter
from collections.abc import Mapping, Sequence

from crawlsuite.shops.identity.names import Names
from crawlsuite.shops.rows import GONE, Row

_UNLIKE = 0.5
_FEW_PAGES = 5


def usurped(stored: Sequence[Row], successors: Mapping[Row, Row]) -> list[Row]:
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
    found = [old for old in trusted if is_another(old, renamed[old])]
    pages = len({row.page for row in found})
    is_translated = pages > max(_FEW_PAGES, len({row.page for row in stored}) / 2)
    return [] if is_translated else found

"""Barcodes, makers' codes and brands: what a catalogue says of a product besides its name."""

from crawlsuite.matching.entries import SHORTEST_BARCODE, Entry
from crawlsuite.matching.text import compact, normalise

SHORTEST_CODE = 3


def marks(entry: Entry) -> list[str]:
    """The keys under which the same product can be looked up in another catalogue."""
    return [mark for mark in (entry.gtin, maker_code(entry)) if mark]


def without_lucky_barcodes(entries: list[Entry]) -> list[Entry]:
    """Where most long numeric SKUs fail the check digit, the rest pass it by luck."""
    numbered = {
        n: entry.sku.zfill(14) == entry.gtin
        for n, entry in enumerate(entries)
        if entry.sku and entry.sku.isdigit() and len(entry.sku) >= SHORTEST_BARCODE
    }
    if 2 * sum(numbered.values()) >= len(numbered):
        return entries
    return [
        entry._replace(gtin=None) if numbered.get(n) else entry for n, entry in enumerate(entries)
    ]


def maker_code(entry: Entry) -> str | None:
    code = _bare(entry.mpn) if entry.mpn else ""
    return code if len(code) >= SHORTEST_CODE else None


def names_brand(name: str, brand: str) -> bool:
    return _bare(brand) in _bare(name)


def same_barcode(ours: Entry, theirs: Entry) -> bool | None:
    return ours.gtin == theirs.gtin if ours.gtin and theirs.gtin else None


def same_brand(ours: Entry, theirs: Entry) -> bool | None:
    """A brand may stand in the other's name, or be part of a longer one: "Bosch Professional"."""
    for one, other in (ours, theirs), (theirs, ours):
        if one.brand and names_brand(f"{other.brand or ''} {other.name}", one.brand):
            return True
    return False if ours.brand and theirs.brand else None


def same_maker_code(ours: Entry, theirs: Entry) -> bool | None:
    """Unknown where one code only extends the other, as it does for a region or a packaging."""
    first, second = maker_code(ours), maker_code(theirs)
    if not first or not second:
        return None
    return first == second or (None if first in second or second in first else False)


def _bare(text: str) -> str:
    return compact(normalise(text))

"""What makes a file's row the same product as a stored one."""

import re
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from crawlsuite.extract.units import PIECE, in_latin
from crawlsuite.matching.entries import pack_size
from crawlsuite.shops.queries.products import stand_in_sku

Given = Mapping[str, Any]  # A name, and whichever other columns the file fills.
Row = dict[str, Any]

_SPACING = re.compile(r"[\s\0-\x1f]+")


def sku_of(values: Given) -> str:
    if "sku" in values:
        return str(values["sku"])
    size = ""
    if "amount" in values and not is_one_piece(values):
        known = pack_size("", values["amount"], values.get("units"))
        amount, units = (
            (known.base_amount, known.base_units)
            if known
            else (values["amount"], values.get("units"))
        )
        size = f"\n{amount:g} {units}"
    return stand_in_sku(folded(values["name"]) + size)


def size_of(row: Given) -> tuple[float | None, str | None]:
    """The same in either script."""
    return row["amount"], in_latin(row["units"])


def is_one_piece(values: Given) -> bool:
    return (values["amount"], in_latin(values.get("units"))) == (1, PIECE.latin)


def is_alike(row: Row, values: Given) -> bool:
    """The same name, and no other size."""
    if not (row["name"] == values["name"] or reads_as(row["name"], values["name"])):
        return False
    if "amount" not in values or row["amount"] is None or is_one_piece(row):
        return True
    return size_of(row) == size_of({**row, **values})


def reads_as(stored: object, given: object) -> bool:
    """Whether `given` is just what a spreadsheet makes of this text: respaced, or cut to fit."""
    if not (isinstance(stored, str) and isinstance(given, str)):
        return False
    whole, read = (_SPACING.sub(" ", normalize("NFC", text)).strip() for text in (stored, given))
    return whole == read or (
        len(given) > 16_000 and read[-1] == "…" and whole.startswith(read[:-1])
    )


def folded(name: str) -> str:
    return " ".join(name.casefold().replace("ё", "е").split())

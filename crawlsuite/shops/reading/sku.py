"""The article number: the one that a shopper is shown, before those kept for programs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit

from crawlsuite.extract.gtins import read_gtin
from crawlsuite.extract.markup import attribute
from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts
from crawlsuite.shops.reading.identifiers import GTIN_LABEL
from crawlsuite.shops.reading.labels import labelled
from crawlsuite.shops.reading.view import View, hooks_of, names_of

_VALUE = r"(?P<value>[^\W_](?:[\w./-]{0,38}[^\W_])?)"
_LABELLED = re.compile(
    rf"(?<![a-zа-яé])(?:{words.SKU_LABEL.pattern})(?![a-zа-яé])"
    rf"(?P<gap>[\s.:：#№°\u200e\u200f]{{0,9}}){_VALUE}"
)
_SPACED = re.compile(r"[A-Za-z\d./-]{1,12}(?: [A-Za-z./-]{0,6}\d[A-Za-z\d./-]{0,11}){1,3}")
_RUN_TOGETHER = re.compile(r"(?:[A-Z][a-z]+){2,}")
_NO_SKU = {"n/a", "na", "none", "null", "нет"}
_IN_ADDRESS = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{0,2}\d{5,14}(?![A-Za-z\d])")
_ID_FIELDS = re.compile(r"sku|(?:products?|item|goods)[-_]?(?:id|no|code)", re.IGNORECASE)
_MAX_LINE = 100  # Characters.
_MAX_SKU = 60
_MAX_LABELS = 30


def choose_sku(
    view: View, claims: Sequence[Claim], scripts: Scripts, addresses: Sequence[str], row: str | None
) -> tuple[str | None, str]:
    """The SKU and its source. `addresses` are those that the page gives for itself.

    `row` is the product's number in the database, which templates give when there is no SKU.
    """
    stated = {claim.sku: claim.source for claim in reversed(claims) if claim.sku}
    scored = [
        (
            score + 2 * (sku in stated) + any(sku in url for url in addresses),
            sku,
            "label on the page",
        )
        for score, sku in islice(_labelled(view), _MAX_LABELS)
    ]
    scored += [(3.5, sku, "SKU element") for sku in islice(_unlabelled(view), 1)]
    for rank, claim in enumerate(claims):
        if claim.sku and not _is_internal(view, claim, row, addresses):
            score = 3 + (claim.sku in view.text) - rank / 10
            scored.append((score, claim.sku, f"{claim.source} sku"))
    if scored:
        return max(scored, key=lambda one: one[0])[1:]
    sku, source = _product_id(view, scripts, addresses)
    if sku:
        return sku, source
    for node in view.own("[data-sku], [data-product-sku], input[name=sku]", 5):
        values = (attribute(node, name) for name in ("data-sku", "data-product-sku", "value"))
        if re.fullmatch(_VALUE, text := next(filter(None, values), "")):
            return text, "SKU attribute"
    if sku := scripts.sole_sku():
        return sku, "SKU in the page's scripts"
    for code in labelled(view, GTIN_LABEL):
        if re.fullmatch(_VALUE, code) and _is_code(code) and not read_gtin(code):
            return code, "a barcode's label, on a code that is no barcode"
    return next(((claim.mpn, f"{claim.source} mpn") for claim in claims if claim.mpn), (None, ""))


def _labelled(view: View) -> Iterator[tuple[float, str]]:
    for index in view.around(60, len(view.pieces)):
        piece = view.pieces[index]
        # A label is short, and has its number in the same piece or one of the next two.
        if len(piece) > (_MAX_LINE if piece[-1].isdigit() or ":" in piece else _MAX_LINE // 3):
            continue
        if not words.SKU_HINT.search(piece.lower()):
            continue
        text = "\n".join(view.pieces[index : index + 3])[: 2 * _MAX_LINE]
        lower = text.replace("İ", "I").lower()
        match = _LABELLED.search(lower)
        if not match or match.start() >= len(piece):
            continue
        sku, node = text[match.start("value") : match.end()], view.nodes[index]
        rest = text[match.start("value") :].partition("\n")[0]
        is_stated = ":" in match["gap"] and match.start() == 0
        if is_stated and _SPACED.fullmatch(rest):
            sku = rest
        # A code with no digits needs a clear label, and a line to itself.
        is_word = (
            is_stated
            and sku == rest
            and sku.lower() not in _NO_SKU
            and (_is_spelt_as_a_code(sku, view) or (match["sure"] and len(match[0]) <= len(piece)))
        )
        if not (_is_code(sku) or is_word) or not view.owns(node):
            continue
        if match["sure"]:
            yield 6 - view.distance(index) / 5 - view.is_hidden(node), sku
            if not view.is_hidden(node) and index >= view.at:
                return  # Any other is further from the title.
        elif match.start() == 0 and len(sku) > 2:
            yield 3.2 - view.distance(index) / 5, sku


def _unlabelled(view: View) -> Iterator[str]:
    """Codes by the title that only their element's class explains."""
    for index in view.around(5, 60):
        piece, node = view.pieces[index], view.nodes[index]
        code = piece.rpartition(" ")[2].lstrip("#")
        if len(piece) < 40 and len(code) > 3 and re.fullmatch(_VALUE, code) and _is_code(code):
            holder = node.parent
            if (
                holder
                and words.SKU_CLASS.search(names_of(holder) + hooks_of(holder))
                and view.owns(node)
            ):
                yield code


def _is_code(text: str) -> bool:
    return any(map(str.isdigit, text)) or (text.isupper() and "-" in text)


def _is_spelt_as_a_code(word: str, view: View) -> bool:
    """As "KETTLE" or "SteelKettle". A model that is only part of the name is shared by others."""
    return word.isupper() or bool(_RUN_TOGETHER.fullmatch(word) and word not in (view.name or ""))


def _is_internal(view: View, claim: Claim, row: str | None, addresses: Sequence[str]) -> bool:
    """Templates fill the SKU's place with an address, or a row number that no shopper sees."""
    sku = claim.sku or ""
    if len(sku) > _MAX_SKU or "://" in sku:
        return True
    is_row = sku == row or (claim.source == "microdata" and sku.isdigit() and len(sku) < 8)
    return is_row and not any(re.search(rf"\b{sku}\b", text) for text in (view.text, *addresses))


def _product_id(view: View, scripts: Scripts, addresses: Sequence[str]) -> tuple[str | None, str]:
    """With no SKU, a number that both the page's address and its order form or trackers use."""
    fields = (
        attribute(node, "value")
        for node in view.page.select("input[type=hidden][name]")
        if _ID_FIELDS.fullmatch(attribute(node, "name"))
    )
    known = set(fields)
    for address in addresses:
        parts = urlsplit(address)
        for number in reversed(_IN_ADDRESS.findall(f"{parts.path}?{parts.query}"[:500])):
            if number in known or number in view.text or scripts.report(number):
                return number, "product number in the page's address"
    return None, ""

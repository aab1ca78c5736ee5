"""A product's barcode, its maker's number, and the shop software's own number for it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from crawlsuite.extract.gtins import read_gtin
from crawlsuite.extract.markup import attribute
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts
from crawlsuite.shops.reading.labels import label, labelled
from crawlsuite.shops.reading.view import View

Found = tuple[str | None, str]  # A value and its source.

GTIN_LABEL = label(
    r"(?:c[oó]d(?:e|igo|ice)?\.? |kod )?(?:ean|gtin|upc|isbn|jan)(?:[ /-]{0,3}(?:ean|gtin|upc"
    r"|isbn))?"
    r"(?:[ -]?(?:8|1[0234]|code|nummer|nr|number|コード))?|bar ?code|strichcode|code[- ]barres?"
    r"|c[oó]digo de barras|codice a barre|kod kreskowy|barkod|штрих-?код|[條条][碼码]"
)
_MPN_LABEL = label(
    r"mpn|(?:• )?(?:mf[rg]\.?|manufacturer(?:.s)?) ?(?:part|model|item)? ?(?:number|no|code|#)"
    r"|part (?:number|no)|hersteller-?(?:artikel)?-?(?:nummer|nr)|herst\.-?(?:art\.-?)?nr|han"
    r"|r[ée]f(?:érence|\.)? (?:fabricant|constructeur)|codice produttore|kod producenta"
    r"|(?:код|артикул) производителя|型番"
)
_CODE = re.compile(r"(?=.*\d)[^\W_][\w./# -]{1,39}")
_ID_FIELD = re.compile(
    r"(?:products?|goods|item)(?:[-_]?(?:id|no))?|id[-_]product|pid|add[-_]to[-_](?:cart|basket)",
    re.IGNORECASE,
)
_ID_IN_ACTION = re.compile(r"(?:cart|basket|bag)/add/(\d+)(?:[/?#]|$)")
_ID = re.compile(r"[1-9]\d{0,19}")
_MAX_FIELDS = 100


def choose_gtin(view: View, claims: Sequence[Claim], scripts: Scripts, sku: str | None) -> Found:
    def candidates() -> Iterator[Found]:
        yield from _stated(claims, "gtin", sku)
        for text in labelled(view, GTIN_LABEL):
            yield (
                read_gtin(text.rstrip(".")) or read_gtin(text.split()[0].rstrip(",;")),
                "label on the page",
            )
        for node in view.own("[data-ean], [data-gtin], [data-barcode]", 5):
            for name in ("data-ean", "data-gtin", "data-barcode"):
                yield read_gtin(attribute(node, name)), "barcode attribute"
        if not any(claim.variants for claim in claims):
            yield scripts.sole_gtin(), "barcode in the page's scripts"
        if sku and re.fullmatch(r"97[89]\d{10}", sku):
            yield read_gtin(sku), "the SKU, which is an ISBN"

    return _first(candidates())


def choose_mpn(view: View, claims: Sequence[Claim], sku: str | None) -> Found:
    shown = filter(_CODE.fullmatch, labelled(view, _MPN_LABEL))
    return _first(iter([*_stated(claims, "mpn", sku), (next(shown, None), "label on the page")]))


def platform_id(view: View) -> Found:
    """The number that the order form sends. If the page's forms disagree, it is a list's."""
    inputs = (one for one in view.page.tree.tags("input") if attribute(one, "type") == "hidden")
    fields = chain(inputs, view.page.tree.tags("button"))
    named = (node for node in fields if _ID_FIELD.fullmatch(attribute(node, "name")))
    numbers = {attribute(node, "value") for node in islice(named, _MAX_FIELDS) if view.owns(node)}
    for form in view.page.tree.tags("form"):
        if (match := _ID_IN_ACTION.search(attribute(form, "action"))) and view.owns(form):
            numbers.add(match[1])
    ids = list(filter(_ID.fullmatch, numbers))
    return (ids[0] if len(ids) == 1 else None), "the order form"


def _stated(claims: Sequence[Claim], field: str, sku: str | None) -> Iterator[Found]:
    """Where there are variants, the code is that of the one whose SKU is shown."""
    for claim in claims:
        own = next((one for one in claim.variants if sku and one.sku == sku), claim)
        yield getattr(own, field), f"{claim.source} {field}"


def _first(candidates: Iterator[Found]) -> Found:
    return next((found for found in candidates if found[0]), (None, ""))

"""The sheet of `export prices` that is for reading: a row for a product, a column for a store."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from crawlsuite.reports.money import price_text, rounded
from crawlsuite.reports.prices import Comparison, Offer, as_percent
from crawlsuite.reports.workbook import legible

WIDTHS = {
    **{"SKU": 14, "Product": 44, "Size": 10, "Currency": 11},
    **dict.fromkeys(("Our price", "Cheapest", "Median", "Gap to cheapest", "Gap to median"), 13),
}
LEGEND = (
    "Prices are for our pack size, in our currency. A gap is positive when we are dearer. "
    "Red: we are dearer. Green: we are cheaper. Grey: the offer enters no figure."
)
PERCENT = "+0.0%;-0.0%;0.0%"
STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E7E9ED"},
    "dearer": {"font_color": "#9C0006", "bg_color": "#FFC7CE"},
    "cheaper": {"font_color": "#006100", "bg_color": "#C6EFCE"},
    "excluded": {"font_color": "#6B6B6B", "italic": True, "align": "right"},
}


class Cell(NamedTuple):
    value: str | float | None
    style: str = "plain"
    number_format: str = "General"


def add_price_sheet(book: Any, stores: dict[int, str], comparisons: Iterable[Comparison]) -> None:
    sheet = book.add_worksheet("Overview")
    look = cache(lambda style, number: book.add_format(STYLES[style] | {"num_format": number}))
    columns = [*WIDTHS.items(), *((name, 18) for name in stores.values()), ("Note", 50)]
    for column, (title, width) in enumerate(columns):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, legible(title), look("title", "General"))
    sheet.write_comment(0, list(WIDTHS).index("Our price"), LEGEND, {"x_scale": 3})
    sheet.freeze_panes(1, 2)
    line = 0
    for line, ours in enumerate(comparisons, 1):
        for column, (value, *style) in enumerate(_cells(ours, stores)):
            if isinstance(value, str):
                sheet.write_string(line, column, legible(value), look(*style))
            elif value is not None:
                sheet.write_number(line, column, value, look(*style))
    sheet.autofilter(0, 0, line, len(columns) - 1)


def _cells(ours: Comparison, store_ids: Iterable[int]) -> Iterator[Cell]:
    yield from map(Cell, (ours.sku, ours.name, ours.size, ours.currency))
    yield from (_price(ours, each) for each in (ours.unit_price, ours.cheapest, ours.median))
    yield from (Cell(gap, _side(gap), PERCENT) for gap in (ours.vs_cheapest, ours.vs_median))
    best = {offer.store_id: offer for offer in ours.offers if offer.is_best}
    yield from (_offer(ours, best[id_]) if id_ in best else Cell(None) for id_ in store_ids)
    yield Cell("; ".join(_notes(ours)) or None)


def _offer(ours: Comparison, offer: Offer) -> Cell:
    if offer.excluded:
        return Cell(offer.excluded, "excluded")
    return _price(ours, offer.unit_price)._replace(style=_side(ours.versus(offer)))


def _price(ours: Comparison, unit_price: float | None) -> Cell:
    if unit_price is None:
        return Cell(None)
    price = unit_price * ours.units_per_pack
    places = len(price_text(price).partition(".")[2])
    return Cell(rounded(price), number_format=f"#,##0.{'0' * places}")


def _side(gap: float | None) -> str:
    percent = as_percent(gap)
    return "plain" if not percent else "dearer" if percent > 0 else "cheaper"


def _notes(ours: Comparison) -> Iterator[str]:
    if not (ours.offers and ours.is_matched):
        yield "not matched since the last load" if ours.offers else ours.match_status
    for offer in ours.rivals:
        if offer.price and (offer.is_other_size or offer.rate):
            asked = f"{price_text(offer.price)} {offer.currency or ''}".strip()
            size = f" for {offer.size}" if offer.size else ""
            yield f"{offer.store} asks {asked}{size}{f', {offer.rate_text}' if offer.rate else ''}"

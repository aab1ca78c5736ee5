"""The price, size and availability in a product's own elements."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.currencies import names_currency, read_currency
from crawlsuite.extract.markup import attribute, lineage, text_of, text_pieces
from crawlsuite.extract.prices import ON_REQUEST, plain_price, read_price
from crawlsuite.extract.stock import read_stock
from crawlsuite.items import Availability

STOCK_LABELS = "[itemprop=availability], [class*=stock], [class*=avail]"

_OLD = re.compile(r"(?<![a-z])(?<!has[-_])(?<!with[-_])(?<!no[-_])old(?![a-z])|oldprice")
_PER = re.compile(r"(?:/|\bза\s).*", re.DOTALL)
_CHOSEN = re.compile(r"(?<![a-z])(?:active|selected|current|checked)")
_SKU_LABEL = re.compile(r"^(?:(?:артикул\b|арт\.|sku:|код:)[:\s]*|[-–—]$)", re.IGNORECASE)
_MAX_STOCK_LABEL = 300  # Characters. Anything longer is a wrapper with a telling class.
_MAX_PRICE_BLOCK = 150
_SPLIT_NUMBER = re.compile(r"(?<=\d)\n(?=[.,]\d)|(?<=\d[.,])\n(?=\d)|(?<=^\d)\n(?=\d{3})")
_HIDDEN = re.compile(r"(?:^|\s)(?:is-)?(?:hidden|d-none)(?:\s|$)|display: ?none")


@dataclass(frozen=True, slots=True)
class Price:
    value: float | None = None
    currency: str | None = None
    per: str = ""  # What it buys: the end of "350 ₽/100 г".


def current_price(nodes: Iterable[LexborNode], usual: str | None = None) -> Price:
    """The first price that is neither struck out nor the zero that a set starts with.

    `usual` is the shop's currency, which tells what its "$" is.
    """
    for node in nodes:
        nearby = list(islice(lineage(node), 3))
        if any(map(_is_old_price, nearby)):
            continue
        # A line break keeps the numbers of two elements from reading as one.
        pieces = (" ".join(piece.split()) for piece in text_pieces(node, _is_old_price))
        text = _SPLIT_NUMBER.sub("", "\n".join(filter(None, pieces)))
        holder = next((block for block in nearby if _holds_value(block)), node)
        stated = attribute(holder, "data-value") or attribute(node, "content")
        if value := plain_price(stated) or read_price(text):
            currency = read_currency(attribute(holder, "data-currency")) or read_currency(
                text, [usual]
            )
            per = _PER.search(text)
            currency = currency or (None if names_currency(text) else usual)
            return Price(value, currency, per[0] if per else "")
        if ON_REQUEST.search(text):
            break
    return Price(currency=usual)


def regular_price(nodes: Iterable[LexborNode], price: float | None) -> float | None:
    """A higher price that is struck out in or beside the price's own element."""
    node = next(iter(nodes), None)
    for block in islice(lineage(node), 4 if price else 0):
        if len(block.text(strip=True)) > _MAX_PRICE_BLOCK:
            break
        struck = (
            one
            for one in block.css("s, del, strike, [class*=old], .discount")
            if _is_old_price(one)
        )
        former = next(filter(None, (read_price(text_of(one) or "") for one in struck)), None)
        if former and price:
            return former if former > price else None
    return None


def chosen_option(nodes: Iterable[LexborNode]) -> LexborNode | None:
    """Of a row of option buttons, the one that the price is for."""
    options = list(nodes)
    marked = (node for node in options if _CHOSEN.search(attribute(node, "class")))
    return next(marked, options[0] if options else None)


def availability(labels: Iterable[LexborNode]) -> Availability | None:
    for node in labels:
        is_label = len(node.text(strip=True)) <= _MAX_STOCK_LABEL
        if not is_label or any(map(_is_hidden, islice(lineage(node), 2))):
            continue
        shown = "".join(text_pieces(node, _is_hidden))
        said = (shown, attribute(node, "href"), attribute(node, "content"))
        if state := next(filter(None, map(read_stock, said)), None):
            return state
    return None


def article_number(node: LexborNode | None) -> str | None:
    return _SKU_LABEL.sub("", text_of(node) or "") or None


def _is_old_price(node: LexborNode) -> bool:
    names = attribute(node, "class").lower()
    struck_out = node.tag in ("s", "del", "strike")
    return struck_out or bool(_OLD.search(names)) or {"price", "discount"} <= set(names.split())


def _holds_value(node: LexborNode) -> bool:
    return "data-value" in node.attrs and "price" in attribute(node, "class").split()


def _is_hidden(node: LexborNode) -> bool:
    styling = f"{attribute(node, 'class')} {attribute(node, 'style')}"
    return "hidden" in node.attrs or bool(_HIDDEN.search(styling))

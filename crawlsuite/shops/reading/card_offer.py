"""The price and the stock mark of one card."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlsuite.extract.prices import read_price
from crawlsuite.extract.stock import read_stock
from crawlsuite.items import Availability
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.view import names_of

_NOT_FOR_ALL = re.compile(r"\b(?:member|vip|club|loyalty|trade|list)\w*(?: price)?\W{0,3}$")
_INSTALMENTS = re.compile(r"\b\d\d ?x(?: de)?\s?$")
_OTHER_BEFORE = (words.OLD_BEFORE, words.ASIDE_BEFORE, _NOT_FOR_ALL, _INSTALMENTS, words.NET_BEFORE)
_RANGE_DASH = re.compile(r"(\d) [-–] ")  # It would be taken for a discount's minus.
_STRUCK_CLASS = re.compile(r"(?:strike|line)-?through|(?:strike|crossed)(?![\w-])")
_WHOLE = re.compile(r"(\d)[.,]?( ?[^\w\s])?$")
_SPLIT_AT_THE_MARK = re.compile(r"\d\n[.,](?:\d|$)|\d[.,]\n\d\d$")
_MAX_LABEL = 45  # Characters. A longer piece of text is a name or a description.


class _Look(Enum):
    PLAIN = auto()
    CURRENT = auto()
    DOUBTFUL = auto()  # Its class speaks of a former price, a saving or the like.
    STRUCK = auto()


class _Label(NamedTuple):
    text: str
    holder: LexborNode
    look: _Look


class CardOffer:
    """Read from the short labels that a card shows, less its name."""

    def __init__(self, card: LexborNode, name: str | None) -> None:
        self._labels = [label for label in _labels(card) if label.text != name]

    def price(self) -> float | None:
        """The one sum that is left, or else the one that is marked as current."""
        values = self._values(_Look.PLAIN, _Look.CURRENT) or self._values(_Look.DOUBTFUL)
        if len(values) > 1:
            values &= self._values(_Look.CURRENT)
        if len(values) != 1:
            return None
        price = values.pop()
        # A sum above one that is struck out is no sale price.
        return price if price <= min(self._values(_Look.STRUCK), default=price) else None

    def stock(self) -> Availability | None:
        shown = (label for label in self._labels if label.look is not _Look.DOUBTFUL)
        states = {read_stock(label.text) for label in shown} - {None}
        return states.pop() if len(states) == 1 else None

    def _values(self, *looks: _Look) -> set[float]:
        labels = [label for label in self._labels if label.look in looks]
        return set(_sums(_joined(labels))) if labels else set()


def _labels(card: LexborNode) -> Iterator[_Label]:
    stack = [(node, card, _Look.PLAIN) for node in _children_last_first(card)]
    while stack:
        node, holder, look = stack.pop()
        if node.is_text_node:
            if 0 < len(text := " ".join((node.text_content or "").split())) <= _MAX_LABEL:
                yield _Label(text, holder, look)
        elif node.is_element_node and "hidden" not in node.attrs:
            is_hidden, own = _look(node.tag, names_of(node))
            if not is_hidden:
                look = own if own and look is not _Look.STRUCK else look
                stack += [(child, node, look) for child in _children_last_first(node)]


def _children_last_first(node: LexborNode) -> list[LexborNode]:
    return list(node.iter(include_text=True, skip_empty=True))[::-1]


@lru_cache(maxsize=4096)
def _look(tag: str | None, names: str) -> tuple[bool, _Look | None]:
    """Whether an element is hidden, and how it looks, unless like what is around it."""
    look = None
    if tag in ("s", "del", "strike") or _STRUCK_CLASS.search(names):
        look = _Look.STRUCK
    elif words.OLD_CLASS.search(names) or words.ASIDE_CLASS.search(names):
        look = _Look.DOUBTFUL
    elif tag == "ins" or words.CURRENT_CLASS.search(names):
        look = _Look.CURRENT
    return bool(words.HIDDEN_CLASS.search(names)), look


def _joined(labels: list[_Label]) -> str:
    """One label a line, but for the parts of a sum, which may each have an element."""
    lines = [""]
    for text, holder, _ in labels:
        last = lines[-1]
        is_cents = len(text) == 2 and text.isdigit()
        if is_cents and (holder.tag == "sup" or words.CENTS_CLASS.search(names_of(holder))):
            lines[-1] = _WHOLE.sub(rf"\1.{text}\2", last)
        elif _SPLIT_AT_THE_MARK.search(f"{last[-2:]}\n{text[:3]}"):
            lines[-1] += text
        else:
            lines.append(text)
    return "\n".join(lines)


def _sums(text: str) -> Iterator[float]:
    for match in list_words.SUM.finditer(_RANGE_DASH.sub(r"\1\n", text)):
        lead = text[max(0, match.start() - 28) : match.start()].lower()
        tail = text[match.end() : match.end() + 30].lower()
        is_other = (
            any(wording.search(lead) for wording in _OTHER_BEFORE)
            or words.ASIDE_AFTER.match(tail.partition("\n")[0])
            or words.NET_AFTER.match(tail)
        )
        if not is_other and (value := read_price(match[0].replace("\n", " "))):
            yield value

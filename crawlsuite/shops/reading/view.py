"""The visible page as a run of text pieces, and how each stands to the product's title."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, takewhile
from math import log2

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute, clean, lineage, text_of
from crawlsuite.shops.reading import words

_INVISIBLE = re.compile("[\u200b\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif)\b", re.IGNORECASE)
_ONLY_SUMS = re.compile(r"(?=.*[$€£¥₽])(?=.*\d)[\W\d]{2,40}")
_HOOKS = ("data-test", "data-qa")
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+")
_BEFORE, _AFTER = 60, 500  # Pieces of text that are read, around the title.
_MAX_DEPTH = 40
_MAX_TITLES = 20
_MAX_CARD = 400  # Characters of text.
_MAX_CARD_DEPTH = 7
_PLACE_DEPTH = 4


def likeness(one: str, other: str) -> float:
    """The share of their words that two names have in common, from 0 to 1."""
    ours, theirs = (set(_WORD.findall(text[:300].lower())) for text in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def names_of(node: LexborNode) -> str:
    """All that says what an element is and how it looks."""
    named = map(node.attributes.get, ("class", "id", "style", "itemprop"))
    return " ".join(filter(None, named))[:300].lower()


@lru_cache(maxsize=16384)
def is_named(names: str, kind: re.Pattern[str]) -> bool:
    """A shop's pages repeat the same few classes."""
    return bool(kind.search(names))


def hooks_of(node: LexborNode) -> str:
    """Where classes are generated, the names left for tests still say what an element is."""
    hooks = (value for name, value in node.attributes.items() if name.startswith(_HOOKS))
    return " ".join(filter(None, hooks))[:100].lower()


class View:
    """Takes scripts out of the page, so read those first. `names` are what metadata calls it."""

    def __init__(self, page: Document, names: Sequence[str]) -> None:
        self.page = page
        self.has_options = any(map(_has_options, page.tree.tags("form")))
        page.drop_unseen()
        self.title = self._find_title(names)
        self.name = text_of(self.title)
        texts, start = _texts_around(page, self.title)
        self.nodes: list[LexborNode] = []
        self.pieces: list[str] = []
        self.at = 0  # The title's first piece.
        for n, node in enumerate(texts):
            text = node.text_content or ""
            if piece := " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split()):
                self.nodes.append(node)
                self.pieces.append(piece)
                self.at += n < start
        self.text = "\n".join(self.pieces)
        # Each piece after a line break, so a match starts at its piece's offset in `text`.
        self.lower = "\n" + self.text.replace("İ", "I").lower() + "\n"
        self.starts = [0, *accumulate(len(piece) + 1 for piece in self.pieces)]
        self._spine = {node.mem_id for node in lineage(self.title or page.tree.body)}
        self._names = {self.name, *self.pieces[self.at : self.at + 1]} if self.title else set()
        self._hidden: dict[int, bool] = {}
        self._foreign: dict[int, bool] = {}
        self._cards: dict[int, bool] = {}

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def around(self, before: int, after: int) -> range:
        """The pieces near the title."""
        return range(max(0, self.at - before), min(len(self.pieces), self.at + after))

    def distance(self, index: int) -> float:
        """How far a piece is from the title, on a log scale. Little of a product precedes it."""
        gap = index - self.at
        return log2(4 + (gap if gap >= 0 else -4 * gap)) - 2

    def branch(self, node: LexborNode) -> Iterator[LexborNode]:
        """The elements around a node, up to the one that it shares with the title."""
        for element in islice(lineage(node if node.is_element_node else node.parent), _MAX_DEPTH):
            if element.mem_id in self._spine:
                return
            yield element

    def repeats_title(self, index: int) -> bool:
        """Whether a piece is the product's name, whose sums and stock words mean nothing."""
        return self.pieces[index] in self._names

    def place(self, index: int) -> str:
        """Where a piece stands, in words that every page of its template shares."""
        elements = islice(lineage(self.nodes[index].parent), _PLACE_DEPTH)
        return " > ".join(reversed([_step(element) for element in elements]))

    def is_hidden(self, node: LexborNode) -> bool:
        return self._inherited(node, self._hidden, _is_hidden)

    def is_foreign(self, node: LexborNode) -> bool:
        """Whether it is in the site's frame or in a row of other products."""
        return self._inherited(node, self._foreign, _is_foreign)

    def in_card(self, node: LexborNode) -> bool:
        """Whether it is in a small block that stands for another page."""
        for element in islice(self.branch(node), _MAX_CARD_DEPTH):
            if element.mem_id not in self._cards:
                if len(element.text(strip=True)) > _MAX_CARD:
                    return False
                self._cards[element.mem_id] = self._is_card(element)
            if self._cards[element.mem_id]:
                return True
        return False

    def owns(self, node: LexborNode) -> bool:
        return not (self.is_foreign(node) or self.in_card(node))

    def own(self, css: str, limit: int = 30) -> Iterator[LexborNode]:
        return filter(self.owns, self.page.select(css)[:limit])

    def _inherited(
        self, node: LexborNode, known: dict[int, bool], test: Callable[[LexborNode], bool]
    ) -> bool:
        """Whether any element of the branch passes the test. Each is tested once."""
        pending, verdict = [], False
        for element in self.branch(node):
            if element.mem_id in known:
                verdict = known[element.mem_id]
                break
            pending.append(element)
        for element in reversed(pending):
            verdict = known[element.mem_id] = verdict or test(element)
        return verdict

    def _is_card(self, block: LexborNode) -> bool:
        links = block.css("a[href]")[:6]
        pictured = {attribute(link, "href") for link in links if link.css_first("img")}
        for link in links:
            href, label = attribute(link, "href"), link.text(strip=True).lower()
            if not href or href.startswith(("#", "?", "javascript", "tel:", "mailto:")):
                continue
            if link.mem_id == block.mem_id:
                return True
            is_pictured = href in pictured and not _PICTURE.search(href)
            if len(label) < 4 or (words.SERVICE_LINK.search(label) and not is_pictured):
                continue
            if _has_own_price(link, block):
                continue
            holder = link.parent or link
            if (
                holder.tag in ("h2", "h3", "h4", "h5")
                or link.css_first("h2, h3, h4, h5")
                or words.NAME_CLASS.search(names_of(link) + names_of(holder))
            ):
                return True
            text = block.text(strip=True).lower()
            leads = text.startswith(label) or (len(label) > 8 and 3 * len(label) > len(text))
            looks_it = block.tag in ("li", "article") or words.CARD_CLASS.search(names_of(block))
            if (leads and looks_it) or ((leads or looks_it) and block.css_first("a img")):
                return True
        return False

    def _find_title(self, names: Sequence[str]) -> LexborNode | None:
        def fit(node: LexborNode) -> float:
            text = text_of(node) or ""
            hidden = any(map(_is_hidden, islice(lineage(node), 4)))
            return max((likeness(text, name) for name in names), default=0) - 0.2 * hidden

        texts = ((node, node.text(strip=True)) for node in self.page.tree.tags("h1")[:_MAX_TITLES])
        headings = [node for node, text in texts if text and not _ONLY_SUMS.fullmatch(text)]
        best = max(headings, key=fit, default=None)
        if best and (fit(best) > 0.25 or (len(headings) == 1 and not best.css_first("a"))):
            return best
        # With no heading to trust, the title is the text that repeats the page's name.
        named = "\n".join(names)[:2000]
        repeats = (
            node.parent
            for node in text_nodes(self.page)
            if len(piece := (node.text_content or "").strip()) > 5
            and piece in named
            and node.parent
        )
        others = [
            node
            for node in islice(repeats, _MAX_TITLES)
            if node.tag not in ("a", "title") and fit(node) > 0.4
        ]
        return max(others, key=lambda node: fit(node) + _is_heading(node), default=best)

    def line(self, index: int, count: int = 1) -> str:
        return clean(" ".join(self.pieces[index : index + count])) or ""


def text_nodes(page: Document) -> Iterator[LexborNode]:
    body = page.tree.body
    everything = body.traverse(include_text=True, skip_empty=True) if body else ()
    return (node for node in everything if node.is_text_node)


def _texts_around(page: Document, title: LexborNode | None) -> tuple[list[LexborNode], int]:
    """The text nodes that are read, and how many of them precede the title."""
    inside = title.traverse(include_text=True, skip_empty=True) if title else ()
    first = next((node.mem_id for node in inside if node.is_text_node), None)
    before: deque[LexborNode] = deque(maxlen=_BEFORE)
    texts = text_nodes(page)
    for node in texts:
        if first in (None, node.mem_id):
            return [*before, node, *islice(texts, _AFTER - 1)], len(before)
        before.append(node)
    return [], 0


def _has_options(form: LexborNode) -> bool:
    is_an_order = "cart" in attribute(form, "action") or attribute(form, "method").lower() == "post"
    return bool(form.css_first("select, [type=radio]" if is_an_order else "[type=radio]"))


def _step(element: LexborNode) -> str:
    """Later classes tend to tell of the product's state, and numbered ones of the product."""
    names = [name for name in attribute(element, "class").split() if not re.search(r"\d", name)]
    return ".".join([element.tag or "", *names[:1]])


def _has_own_price(link: LexborNode, block: LexborNode) -> bool:
    """Whether the link's card is a smaller block, which makes this one a mere wrapper."""
    inner = list(takewhile(lambda node: node.mem_id != block.mem_id, lineage(link)))[-1]
    return bool(words.MONEY.search(inner.text().lower()) or inner.css_first("[data-currency]"))


def _is_heading(node: LexborNode) -> bool:
    return node.tag in ("h2", "h3") or bool(words.NAME_CLASS.search(names_of(node)))


def _is_foreign(node: LexborNode) -> bool:
    return node.tag in ("nav", "footer") or is_named(names_of(node), words.FOREIGN_CLASS)


def _is_hidden(node: LexborNode) -> bool:
    return "hidden" in node.attrs or is_named(names_of(node), words.HIDDEN_CLASS)

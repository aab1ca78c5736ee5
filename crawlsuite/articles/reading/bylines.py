"""The short texts that may credit and date a story: those by its headline, and those marked so."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlsuite.extract.markup import attribute, clean, lineage

_NO_CREDITS = frozenset(
    {"script", "style", "noscript", "template", "svg", "nav", "select", "figcaption", "blockquote"}
)
_OTHERS = re.compile(
    r"(?<![a-z])(comments?(?![a-z]|[-_](count|link|open))|commentlist|related|recommend|popular"
    r"|trending|recent|latest|more-(stories|posts|articles)|testimonial|breadcrumb|caption"
    r"|(prev|previous|next)[-_]?(post|article)|site-footer)"
)
_LONGEST = 160
_TEXTS_AFTER, _TEXTS_BEFORE = 45, 8
_MOST_PROSE = 1200  # Characters. With so much behind us, the story has begun.
_MOST_MARKED = 40


class Snippet(NamedTuple):
    text: str
    label: str  # The text before it.
    node: LexborNode
    marks: str  # What its element and the two around it are called, in lower case.


class Bylines:
    def __init__(self, tree: LexborHTMLParser, headline: LexborNode | None) -> None:
        self._tree = tree
        self._own = {node.mem_id for node in lineage(headline)}
        self.near: list[Snippet] = []
        if headline:
            after = _snippets(self._beside(headline, forward=True), _TEXTS_AFTER)
            before = _snippets(reversed([*islice(self._beside(headline, False), _TEXTS_BEFORE)]))
            self.near = after[:_TEXTS_BEFORE] + before[::-1] + after[_TEXTS_BEFORE:]

    def marked(self, css: str) -> Iterator[Snippet]:
        """From anywhere on the page but comments and other stories."""
        for node in self._tree.css(css)[:_MOST_MARKED]:
            if node.mem_id not in self._own and not any(map(self._is_foreign, lineage(node))):
                label = (clean(node.prev.text()) or "") if node.prev else ""
                yield from _snippets(self._texts(node, True), _TEXTS_BEFORE, label[-_LONGEST:])

    def _beside(self, headline: LexborNode, forward: bool) -> Iterator[LexborNode]:
        for level in lineage(headline):
            if level.tag == "body":
                return
            node: LexborNode | None = level
            while node and (node := node.next if forward else node.prev):
                if not (level.parent and level.parent.tag == "body" and node.tag == "header"):
                    yield from self._texts(node, forward)

    def _texts(self, root: LexborNode, forward: bool) -> Iterator[LexborNode]:
        stack = [root]
        while stack:
            node = stack.pop()
            if node.is_text_node:
                if (node.text_content or "").strip():
                    yield node
            elif node.is_element_node and not self._is_foreign(node):
                children = list(node.iter(include_text=True))
                stack += reversed(children) if forward else children
                if not children and (node.tag == "time" or attribute(node, "itemprop") == "name"):
                    yield node

    def _is_foreign(self, node: LexborNode) -> bool:
        if node.mem_id in self._own or node.tag in ("body", "html"):
            return False
        if node.tag in _NO_CREDITS or _OTHERS.search(_names(node)):
            return True
        if node.tag == "footer":
            return node.parent is not None and node.parent.tag == "body"
        return node.tag in ("a", "article", "li") and _is_card(node)


def _is_card(node: LexborNode) -> bool:
    """Whether this is a link to another story, with that story's credits."""
    if len(node.text(strip=True)) > _MOST_PROSE / 2:
        return False
    title = node.css_first("h2, h3, h4" if node.tag == "a" else ":is(h2, h3) a, a :is(h2, h3)")
    return title is not None and len(title.text().split()) > 2


def _snippets(
    texts: Iterator[LexborNode], most: int | None = None, label: str = ""
) -> list[Snippet]:
    found, prose = [], 0
    for node in islice(texts, most):
        raw = node.text_content if node.is_text_node else attribute(node, "content")
        text = clean(raw or "") or ""
        element = node.parent if node.is_text_node and node.parent else node
        if len(text) <= _LONGEST:
            marks = " ".join(map(_marks, islice(lineage(element), 3)))
            found.append(Snippet(text, label, element, marks))
        elif (prose := prose + len(text)) > _MOST_PROSE:
            break
        label = text if any(map(str.isalnum, text)) else label
    return found


def _names(node: LexborNode) -> str:
    return f"{attribute(node, 'class')} {attribute(node, 'id')}".lower()


def _marks(node: LexborNode) -> str:
    if node.tag in ("body", "html", "article", "main"):
        return ""
    keys = ("itemprop", "rel", "href", "data-testid")
    return " ".join([_names(node), *(attribute(node, key).lower() for key in keys)])

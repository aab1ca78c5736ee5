"""Clean text and absolute links out of HTML."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")
_NOT_TEXT = frozenset({"script", "style", "noscript", "template", "svg"})
_UNSEEN = ["script", "style", "noscript", "svg", "select", "textarea", "iframe"]
_INLINE = frozenset(
    {"a", "abbr", "b", "em", "font", "i", "mark", "nobr", "span", "strong", "sub", "sup", "u"}
)
_ORIGIN = re.compile(r"https?://[\w.-]+(?::\d+)?(?=/|$)")
_PLAIN_LINK = re.compile(rf"(?P<origin>{_ORIGIN.pattern})?(?:/[\w%-][\w%.-]*)+/?")


class Document:
    """A parsed page."""

    def __init__(self, html: str, url: str) -> None:
        self.url = url.partition("#")[0]
        self.tree = LexborHTMLParser(html)
        base = self.tree.head.css_first("base[href]") if self.tree.head else None
        self._base = (base and absolute_url(self.url, attribute(base, "href"))) or self.url

    def select(self, css: str | None) -> list[LexborNode]:
        return self.tree.css(css) if css else []

    def drop_unseen(self) -> None:
        self.tree.strip_tags(_UNSEEN)

    def absolute(self, href: str) -> str | None:
        """The http(s) address that a link leads to, if it leads to one."""
        return absolute_url(self._base, href)

    def links(self, nodes: Iterable[LexborNode]) -> list[str]:
        urls = (self.absolute(attribute(node, "href")) for node in nodes)
        return list(dict.fromkeys(filter(None, urls)))


def clean(text: str) -> str | None:
    printable = text if text.isprintable() else _UNPRINTABLE.sub("", text)
    return " ".join(printable.split()) or None


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def text_of(node: LexborNode | None) -> str | None:
    """What a reader sees in an element, or the value of one that has no text."""
    if node is None:
        return None
    shown = clean("".join(text_pieces(node)))
    return shown or clean(attribute(node, "content") or attribute(node, "value"))


def text_pieces(
    root: LexborNode, skip: Callable[[LexborNode], bool] | None = None
) -> Iterator[str]:
    """Text nodes in order, with a space around each block."""
    stack: list[LexborNode | None] = [root]
    while stack:
        node = stack.pop()
        if node is None:
            yield " "
        elif node.is_text_node:
            yield node.text_content or ""
        elif node.is_element_node and node.tag not in _NOT_TEXT and not (skip and skip(node)):
            if node.tag not in _INLINE:
                yield " "
                stack.append(None)
            stack.extend(reversed(list(node.iter(include_text=True))))


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """An element, then its ancestors."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def absolute_url(base: str, href: str) -> str | None:
    href = href.partition("#")[0].strip()
    if not href:
        return None
    if plain := _PLAIN_LINK.fullmatch(href):  # Most links are, and urljoin is slow.
        if plain["origin"]:
            return href
        if origin := _ORIGIN.match(base):
            return origin[0] + href
    try:
        url = urljoin(base, href)
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.hostname else None

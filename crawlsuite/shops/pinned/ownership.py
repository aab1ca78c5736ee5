"""Tells a page's own product from the others on it, which reuse its classes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute, lineage
from crawlsuite.extract.selectors import Selectors

_RECOMMENDATIONS = re.compile(
    r"recomm?end|related|similar|viewed|up-?sell|cross-?sell|bestsell|analog|bigdata|suggest"
    r"|together|buy.?with|with.?this|\balso|\brecs?\b"
)
_SITE_FRAME = frozenset({"header", "nav"})
_MAX_CARD_LINKS = 12
_MAX_PLAIN_CARD_DEPTH = 4  # How far up a card is looked for by the shape of its link alone.
_SIZE_LABEL = re.compile(r"[\d\s.,]+\w{0,5}\.?")


class Ownership:
    """A card is a block, apart from the page's title, that links to one other product."""

    def __init__(self, page: Document, selectors: Selectors) -> None:
        self._page = page
        self._selectors = selectors
        self._path = _segments(page.url)
        self._matches: dict[str | None, list[LexborNode]] = {}
        self._verdicts: dict[int, bool] = {}
        self.title = page.tree.css_first(selectors.name or "h1")
        if self.title and not self.title.text(strip=True):  # A logo can be an h1 too.
            titles = page.select(selectors.name)
            self.title = next((node for node in titles if node.text(strip=True)), None)
        anchor = self.title or page.tree.css_first("h1") or page.tree.body
        self._title_distance = {node.mem_id: n for n, node in enumerate(lineage(anchor))}
        descriptions = self._select(selectors.description)
        only = descriptions[0] if len(descriptions) == 1 else None
        self._around_description = {node.mem_id for node in lineage(only)}

    def own(self, css: str | None) -> Iterator[LexborNode]:
        """Matches that describe the page's own product, the nearest to its title first."""
        matches = self._select(css)
        if len(matches) > 1:
            matches = sorted(matches, key=self._distance)
        return (node for node in matches if not self._is_foreign(node))

    def first(self, css: str | None) -> LexborNode | None:
        return next(self.own(css), None)

    def lists_products(self) -> bool:
        """Whether there are product cards other than recommendations."""
        links = self._select(self._selectors.products)
        return any(not any(map(_is_aside, self._branch(link))) for link in links)

    def _select(self, css: str | None) -> list[LexborNode]:
        if css not in self._matches:
            self._matches[css] = self._page.select(css)
        return self._matches[css]

    def _distance(self, node: LexborNode | None) -> int:
        while node is not None and node.mem_id not in self._title_distance:
            node = node.parent
        return self._title_distance[node.mem_id] if node else 0

    def _branch(self, node: LexborNode) -> Iterator[LexborNode]:
        """The element and those of its ancestors that do not hold the title."""
        for block in lineage(node):
            if block.mem_id in self._title_distance:
                return
            yield block

    def _is_foreign(self, node: LexborNode) -> bool:
        """Verdicts are kept, as the fields of one block share most of their ancestors."""
        verdict = False
        unjudged = []
        for block in self._branch(node):
            if block.mem_id in self._verdicts:
                verdict = self._verdicts[block.mem_id]
                break
            unjudged.append(block)
        for depth, block in reversed(list(enumerate(unjudged))):
            verdict = verdict or _is_aside(block) or self._is_card(block, depth)
            self._verdicts[block.mem_id] = verdict
        return verdict

    def _is_card(self, block: LexborNode, depth: int) -> bool:
        if block.mem_id in self._around_description or not (links := block.css("a[href]")):
            return False
        named = block.css(self._selectors.products) if self._selectors.products else []
        if not named and depth <= _MAX_PLAIN_CARD_DEPTH and len(links) <= _MAX_CARD_LINKS:
            named = [link for link in links if self._looks_like_a_product(link)]
        if len(named) > _MAX_CARD_LINKS:
            return False
        if not any(self._heads(link, block) for link in named):
            return False
        return len(set(map(self._target, named)) - {self._path, ()}) == 1

    def _target(self, link: LexborNode) -> tuple[str, ...]:
        return _segments(self._page.absolute(attribute(link, "href")) or "")

    def _looks_like_a_product(self, link: LexborNode) -> bool:
        target = self._target(link)
        alike = len(target) == len(self._path) > 1 and target[0] == self._path[0]
        return alike and not _SIZE_LABEL.fullmatch(link.text(strip=True))

    def _heads(self, link: LexborNode, block: LexborNode) -> bool:
        """False if the link belongs to a smaller card inside the block."""
        for inner in lineage(link):
            if inner.mem_id == block.mem_id:
                break
            if _is_aside(inner) or (
                self._selectors.price and inner.css_first(self._selectors.price)
            ):
                return False
        return True


def _is_aside(block: LexborNode) -> bool:
    names = f"{attribute(block, 'class')} {attribute(block, 'id')}"
    return block.tag in _SITE_FRAME or _names_recommendations(names)


@lru_cache(maxsize=4096)  # A shop's pages all use the same few names.
def _names_recommendations(names: str) -> bool:
    return bool(_RECOMMENDATIONS.search(names.lower()))


def _segments(url: str) -> tuple[str, ...]:
    return tuple(filter(None, urlsplit(url).path.split("/")))

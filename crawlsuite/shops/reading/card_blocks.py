"""Where a page's cards are: the smallest blocks that hold both an offer and a product's link."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute, lineage, text_of
from crawlsuite.shops.reading import list_words
from crawlsuite.shops.reading.card_links import Lead, Links
from crawlsuite.shops.reading.view import View, names_of, text_nodes

_MARKED = (
    "[itemtype$='/Product'], [data-product-id], [data-product_id], [data-sku], [data-price],"
    " [data-currency], li.product, .product-card"
)
_FIRST_CLASS = re.compile(r"[^\s\d]*")
_MAX_MARK = 60  # Characters. A sum in a longer piece of text is part of a sentence.
_MAX_TEXT = 2500
_MAX_LINKS = 60
_MAX_CLIMB = 10
_MAX_DEPTH = 100
_MAX_GROWTH = 4
_MAX_UNPRICED = 3  # For each card with an offer.


@dataclass
class Block:
    node: LexborNode
    lead: Lead

    @property
    def stands_alone(self) -> bool:
        """Whether it is a card even with no others like it."""
        lead = self.lead
        if lead.is_titled or not lead.name:
            return lead.is_titled
        items = (one for one in islice(lineage(lead.node.parent), 2) if _is_item(one))
        return lead.is_pictured or any((text_of(one) or "").startswith(lead.name) for one in items)

    @property
    def is_tile(self) -> bool:
        """A category's block counts its products, or has no sum but in its name: "Under $20"."""
        text = self.node.text(separator="\n", strip=True).strip()
        if text == self.lead.name and list_words.SUM.search(text):
            return bool(list_words.SUM.sub("", text).strip())
        return bool(list_words.TILE_COUNT.search(text.lower()))

    @cached_property
    def make(self) -> str:
        """What the cards of one list have in common: the way down to their link."""
        around = [node.tag or "" for node in lineage(self.lead.node)]
        return f"{shape_of(self.lead.node)} {' '.join(around)}"


def shape_of(node: LexborNode) -> str:
    first = _FIRST_CLASS.match(attribute(node, "class").strip())
    return f"{node.tag}.{first[0] if first else ''}"


def is_too_deep(node: LexborNode) -> bool:
    """Endless nesting would make the work grow with the square of the page."""
    return next(islice(lineage(node), _MAX_DEPTH, None), None) is not None


def card_blocks(view: View) -> list[Block]:
    return _Finder(view).blocks()


class _Finder:
    def __init__(self, view: View) -> None:
        self.page = view.page
        self.leads: dict[int, list[Lead]] = {}
        self.links = Links(self.page)
        title = view.title
        # A listing with no heading of its own has a card's taken for it.
        if title and self._is_a_link(title):
            title = None
        self.too_big = {node.mem_id for node in lineage(title or self.page.tree.body)}

    def blocks(self) -> list[Block]:
        found: dict[int, Block] = {}
        for mark in _marks(self.page):
            if not is_too_deep(mark) and (block := self._block_around(mark)):
                found.setdefault(block.node.mem_id, block)
        grown = map(self._grown, _innermost(list(found.values())))
        blocks = {block.node.mem_id: block for block in grown}
        makes = _pages_by_make(blocks.values())
        kept = [one for one in blocks.values() if makes[one.make] > 1 or one.stands_alone]
        return [one for one in (*kept, *self._lookalikes(kept)) if not one.is_tile]

    def _is_a_link(self, title: LexborNode) -> bool:
        links = title.css("a[href]") + [node for node in lineage(title) if node.tag == "a"]
        leads = self.links.ranked(links)
        return any(len(lead.name) >= len(title.text(strip=True)) for lead in leads)

    def _block_around(self, mark: LexborNode) -> Block | None:
        """With no picture or title to go by, a row with a plain link will do."""
        plain = None
        for node in islice(lineage(mark), _MAX_CLIMB):
            leads = self._leads_in(node)
            if node.mem_id in self.too_big:
                break
            if leads and leads[0].is_strong:
                if plain and _has_twin(plain.node):
                    break
                return Block(node, leads[0])
            if len(leads) == 1 and not plain and not list_words.is_offer(leads[0].name):
                plain = Block(node, leads[0])
        return plain

    def _grown(self, block: Block) -> Block:
        """With its picture and badges, which may be outside the part that has the price."""
        node = block.node
        known = {lead.url for lead in self._leads_in(node)}
        for outer in islice(lineage(node.parent), _MAX_GROWTH):
            if _has_twin(node):
                break
            leads = self._leads_in(outer)
            if outer.mem_id in self.too_big or any(lead.url not in known for lead in leads):
                break
            node = outer
        if not _has_twin(node) and _adds_a_price(node, block.node):
            return block
        return Block(node, self._leads_in(node)[0])

    def _lookalikes(self, blocks: list[Block]) -> Iterator[Block]:
        """Blocks with no offer, which are built like the cards beside them."""
        seen = {block.node.mem_id for block in blocks}
        templates = {(shape_of(block.node), block.make) for block in blocks}
        lists = {one.node.parent.mem_id: one.node.parent for one in blocks if one.node.parent}
        for holder in lists.values():
            children = list(holder.iter())
            others = [node for node in children if node.mem_id not in seen]
            alike = [Block(node, leads[0]) for node in others if (leads := self._leads_in(node))]
            alike = [one for one in alike if (shape_of(one.node), one.make) in templates]
            # Among many teasers or posts, a few happen to name a sum.
            if len(alike) <= _MAX_UNPRICED * (len(children) - len(others)):
                yield from alike

    def _leads_in(self, node: LexborNode) -> list[Lead]:
        """The pages that a block may stand for, the likeliest first."""
        key = node.mem_id
        if key in self.too_big:
            return []
        if key not in self.leads:
            links = node.css("a[href]")
            if len(links) > _MAX_LINKS or (links and len(node.text(strip=True)) > _MAX_TEXT):
                self.too_big.update(outer.mem_id for outer in lineage(node))
                return []
            self.leads[key] = self.links.ranked(links)
        return self.leads[key]


def _marks(page: Document) -> Iterator[LexborNode]:
    """The elements that offer something: a sum, a button, or what stands in for a price."""
    last = ""
    for node in text_nodes(page):
        if len(text := (node.text_content or "").strip()) <= _MAX_MARK:
            if (list_words.is_offer(text) or list_words.is_split_sum(last, text)) and node.parent:
                yield node.parent
            last = text
    yield from page.select(_MARKED)
    # A price with no sign, or the empty place of one that a script fills in.
    for node in page.select("[class*=price i]"):
        if node.child is None or list_words.BARE_SUM.search(node.text(deep=False)[:_MAX_MARK]):
            yield node


def _innermost(blocks: list[Block]) -> list[Block]:
    """Of two nested blocks, the card is the inner one: the outer came of a filter or a banner.

    Unless the outer is one of several and has the better link. Then the inner is a part of it,
    such as a row of colours or of other sellers.
    """
    makes = _pages_by_make(blocks)
    by_node = {block.node.mem_id: block for block in blocks}
    dropped = set()
    for block in blocks:
        around = (by_node.get(node.mem_id) for node in lineage(block.node.parent))
        for outer in filter(None, around):
            is_part = makes[outer.make] > 1 and outer.lead.rank[0] > block.lead.rank[0]
            dropped.add((block if is_part else outer).node.mem_id)
    return [block for block in blocks if block.node.mem_id not in dropped]


def _pages_by_make(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(make for make, _ in {(block.make, block.lead.url) for block in blocks})


def _adds_a_price(outer: LexborNode, inner: LexborNode) -> bool:
    """Whether it has a sum beside the inner block's, which may be the page's own price."""
    whole, part = (node.text(separator=" ", strip=True) for node in (outer, inner))
    rest = whole.replace(part, "", 1)
    return bool(list_words.SUM.search(rest) and list_words.SUM.search(part))


def _is_item(node: LexborNode) -> bool:
    return node.tag in ("li", "tr") or bool(list_words.CARD_CLASS.search(names_of(node)))


def _has_twin(node: LexborNode) -> bool:
    """Whether the next or the previous element is of the same make, with a link of its own."""
    for step in ("next", "prev"):
        other = getattr(node, step)
        while other is not None and not other.is_element_node:
            other = getattr(other, step)
        if other is not None and shape_of(other) == shape_of(node):
            ours, theirs = node.css_first("a[href]"), other.css_first("a[href]")
            if ours and theirs and attribute(ours, "href") != attribute(theirs, "href"):
                return shape_of(ours) == shape_of(theirs)
    return False

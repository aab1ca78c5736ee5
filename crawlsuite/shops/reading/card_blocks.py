"""Where a page's cards are: the smallest blocks that hold both an offer and a product's link."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute, lineage
from crawlsuite.extract.urls import site_of
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.view import View, names_of

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MARKED = "[itemtype$='/Product'], [data-product-id], [data-sku], [data-price], [data-currency]"
_FIRST_CLASS = re.compile(r"[^\s\d]*")
_MAX_MARK = 60  # Characters. A sum in a longer piece of text is part of a sentence.
_MAX_TEXT = 2500
_MAX_LINKS = 60
_MAX_CLIMB = 10
_MAX_DEPTH = 40
_MAX_GROWTH = 4


@dataclass(slots=True)
class Lead:
    """All of a block's links to one address."""

    url: str
    node: LexborNode
    name: str = ""
    is_titled: bool = False
    is_pictured: bool = False
    links: int = 0

    @property
    def is_strong(self) -> bool:
        return self.is_titled or self.is_pictured

    @property
    def stands_alone(self) -> bool:
        """Whether it makes a card even with no others like it."""
        return self.is_titled or (self.is_pictured and bool(self.name))

    @property
    def rank(self) -> tuple[int, int]:
        signs = 2 * self.is_titled + self.is_pictured + bool(self.name) + (self.links > 1)
        return signs, min(len(self.name), 20)


@dataclass(slots=True)
class Block:
    node: LexborNode
    lead: Lead

    @property
    def make(self) -> str:
        """What the cards of one list have in common: the way down to their link."""
        around = [node.tag or "" for node in islice(lineage(self.lead.node), _MAX_DEPTH)]
        return f"{shape_of(self.lead.node)} {' '.join(around)}"


def shape_of(node: LexborNode) -> str:
    first = _FIRST_CLASS.match(attribute(node, "class").strip())
    return f"{node.tag}.{first[0] if first else ''}"


def card_blocks(view: View) -> list[Block]:
    return _Finder(view).blocks()


class _Finder:
    def __init__(self, view: View) -> None:
        self.page = view.page
        self.site = site_of(self.page.url)
        title = view.title
        # A listing with no heading of its own has a card's taken for it.
        if title and self._is_a_link(title):
            title = None
        self.too_big = {node.mem_id for node in lineage(title or self.page.tree.body)}
        self.leads: dict[int, list[Lead]] = {}

    def blocks(self) -> list[Block]:
        found: dict[int, Block] = {}
        for mark in _marks(self.page):
            if block := self._block_around(mark):
                found.setdefault(block.node.mem_id, block)
        # An offer beside the cards, such as a price filter, climbs to a block around them.
        wrappers = {
            outer.mem_id
            for block in found.values()
            for outer in islice(lineage(block.node.parent), _MAX_CLIMB)
        }
        inner = (block for key, block in found.items() if key not in wrappers)
        blocks = {block.node.mem_id: block for block in map(self._grown, inner)}
        pages = {(block.make, block.lead.url) for block in blocks.values()}
        makes = Counter(make for make, _ in pages)
        kept = [one for one in blocks.values() if makes[one.make] > 1 or one.lead.stands_alone]
        return kept + list(self._lookalikes(kept))

    def _is_a_link(self, title: LexborNode) -> bool:
        links = title.css("a[href]") + [node for node in lineage(title) if node.tag == "a"]
        leads = filter(None, map(self._lead_of, links))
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
        return Block(node, self._leads_in(node)[0])

    def _lookalikes(self, blocks: list[Block]) -> Iterator[Block]:
        """Blocks with no offer, which are built like the cards beside them."""
        seen = {block.node.mem_id for block in blocks}
        templates = {(shape_of(block.node), block.make) for block in blocks}
        lists = {one.node.parent.mem_id: one.node.parent for one in blocks if one.node.parent}
        for holder in lists.values():
            for node in holder.iter():
                if node.mem_id in seen or not (leads := self._leads_in(node)):
                    continue
                block = Block(node, leads[0])
                if block.lead.is_strong and (shape_of(block.node), block.make) in templates:
                    yield block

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
            self.leads[key] = self._ranked(links)
        return self.leads[key]

    def _ranked(self, links: list[LexborNode]) -> list[Lead]:
        leads: dict[str, Lead] = {}
        for one in filter(None, map(self._lead_of, links)):
            lead = leads.setdefault(one.url, Lead(one.url, one.node))
            if (one.is_titled, bool(one.name)) > (lead.is_titled, bool(lead.name)):
                lead.node, lead.name = one.node, one.name
            lead.is_titled |= one.is_titled
            lead.is_pictured |= one.is_pictured
            lead.links += 1
        named = (lead for lead in leads.values() if lead.name or lead.is_strong)
        return sorted(named, key=lambda lead: lead.rank, reverse=True)

    def _lead_of(self, link: LexborNode) -> Lead | None:
        url = self.page.absolute(attribute(link, "href"))
        if not url or url == self.page.url or list_words.NOT_A_PRODUCT_URL.search(url.lower()):
            return None
        holder = link.parent or link
        names = f"{names_of(link)} {names_of(holder)}"
        if list_words.NOT_A_PRODUCT_CLASS.search(names) or not self._is_on_site(url):
            return None
        text = " ".join(link.text(separator=" ").split())
        name = "" if list_words.is_control(text) else text
        is_titled = bool(name) and bool(
            any(node.tag in _HEADINGS for node in islice(lineage(holder), 2))
            or words.NAME_CLASS.search(names)
            or link.css_first("h1, h2, h3, h4, h5, h6, [class*=title i], [class*=name i]")
        )
        is_pictured = bool(link.css_first("img, picture")) or _covers_a_card(link, name)
        return Lead(url, link, name, is_titled, is_pictured)

    def _is_on_site(self, url: str) -> bool:
        site = site_of(url)
        return f".{site}".endswith(f".{self.site}") or self.site.endswith(f".{site}")


def _marks(page: Document) -> Iterator[LexborNode]:
    """The elements that offer something: a sum, a button, or what stands in for a price."""
    body = page.tree.body
    for node in body.traverse(include_text=True, skip_empty=True) if body else ():
        if node.is_text_node and node.parent:
            text = (node.text_content or "").strip()
            if len(text) <= _MAX_MARK and list_words.is_offer(text) and not _is_link_text(node):
                yield node.parent
    yield from page.select(_MARKED)
    for node in page.select("[class*=price i]"):
        if list_words.BARE_SUM.fullmatch(node.text(deep=False, strip=True)):
            yield node


def _is_link_text(text: LexborNode) -> bool:
    """Whether it is all that a link says, as in a menu or a filter. A button is no such link."""
    link = text.parent
    is_alone = link is not None and link.tag == "a" and not link.css_first("a > *")
    return is_alone and not list_words.is_control(text.text_content or "")


def _covers_a_card(link: LexborNode, name: str) -> bool:
    """A link with no text of its own, laid over a picture."""
    holder = link.parent
    return not name and not link.text(strip=True) and bool(holder and holder.css_first("img"))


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

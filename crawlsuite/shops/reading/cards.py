"""A page's cards: what each says of its product, and which of them are the page's own list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.json_values import Thing, objects
from crawlsuite.extract.markup import Document, attribute, clean, lineage, text_of
from crawlsuite.shops.page import Card
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.card_blocks import Block, card_blocks
from crawlsuite.shops.reading.card_links import NAME
from crawlsuite.shops.reading.card_offer import CardOffer
from crawlsuite.shops.reading.claims import words_in
from crawlsuite.shops.reading.json_ld import from_json_ld
from crawlsuite.shops.reading.view import View, is_named, names_of

_SIDE_TAGS = ("aside", "nav", "header", "footer", "dialog")
_LONG_LIST = 8


@dataclass(frozen=True, slots=True)
class Listing:
    """`is_main` here supposes that the page is no product's."""

    cards: list[Card] = field(default_factory=list)
    inside: frozenset[int] = frozenset()  # The elements that are cards.
    main: frozenset[int] = frozenset()
    has_buttons: bool = False

    @property
    def size(self) -> int:
        return sum(card.is_main for card in self.cards)

    def holds(self, node: LexborNode) -> bool:
        return _is_within(node, self.inside)

    def lists(self, node: LexborNode) -> bool:
        return _is_within(node, self.main)


def _is_within(node: LexborNode, elements: frozenset[int]) -> bool:
    element = node if node.is_element_node else node.parent
    return bool(elements) and any(outer.mem_id in elements for outer in lineage(element))


def read_listing(view: View, things: list[Thing]) -> Listing:
    blocks = card_blocks(view)
    main = _own_list(view, blocks)
    shown = [_card(block, block.node.mem_id in main) for block in blocks]
    if len(shown) >= _LONG_LIST and all(card.availability == "OutOfStock" for card in shown):
        # Some templates give every card the badge, and leave it to a style sheet to show it.
        shown = [card._replace(availability=None) for card in shown]
    cards: dict[str, Card] = {}
    for card in sorted(shown, key=lambda card: not card.is_main):
        cards.setdefault(card.url, card)
    for card in _declared(view.page, things):
        # A list in markup is the page's own only when the page draws its cards by script.
        cards.setdefault(card.url, card._replace(is_main=not main))
    inside = frozenset(block.node.mem_id for block in blocks)
    texts = (block.node.text().lower() for block in blocks if block.node.mem_id in main)
    return Listing(list(cards.values()), inside, frozenset(main), any(map(words.BUY.search, texts)))


def _card(block: Block, is_main: bool) -> Card:
    name = _name(block)
    offer = CardOffer(block.node, name)
    return Card(block.lead.url, name, offer.price(), offer.stock(), is_main)


def _name(block: Block) -> str | None:
    link = block.lead.node
    is_whole_card = link.css_first("img") and list_words.SUM.search(block.lead.name)
    if block.lead.name and not is_whole_card:
        return text_of(link.css_first(NAME)) or clean(block.lead.name)
    picture = block.node.css_first("img[alt]")
    return (
        text_of(block.node.css_first(NAME))
        or clean(attribute(link, "title") or attribute(link, "aria-label"))
        or (clean(attribute(picture, "alt")) if picture else None)
    )


def _own_list(view: View, blocks: list[Block]) -> set[int]:
    """The first of the larger sets of cards of one make, outside side boxes and carousels."""
    makes: dict[str, list[LexborNode]] = defaultdict(list)
    for block in blocks:
        if not in_side_box(view, block.node.parent or block.node):
            makes[block.make].append(block.node)
    lists = [one for one in makes.values() if len(one) >= _LONG_LIST or not in_column(view, one[0])]
    if lists and not _is_a_row(view, lists[0][0]):
        # A short last page is outnumbered by the rows under it, which have headings of their own.
        lists = [one for one in lists if not _is_a_row(view, one[0])]
    longest = max(map(len, lists), default=0)
    chosen = next((one for one in lists if 2 * len(one) >= longest), [])
    # A card with no picture, or with a badge around its link, is of another make.
    places = set(map(_place, chosen))
    return {block.node.mem_id for block in blocks if _place(block.node) in places}


def _is_a_row(view: View, card: LexborNode) -> bool:
    """Whether it is one of a few cards under a heading."""
    for holder in islice(view.branch(card), 1, 4):
        children = [child.tag for child in islice(holder.iter(), 2 * _LONG_LIST)]
        if len(children) == 2 * _LONG_LIST:
            return False
        if {"h2", "h3", "h4"} & set(children):
            return True
    return False


def _place(node: LexborNode) -> tuple[int | None, str | None]:
    return node.parent.mem_id if node.parent else None, node.tag


def in_column(view: View, node: LexborNode) -> bool:
    return any(list_words.COLUMN_CLASS.search(names_of(one)) for one in view.branch(node))


def in_side_box(view: View, node: LexborNode) -> bool:
    return any(one.tag in _SIDE_TAGS or _is_side(names_of(one)) for one in view.branch(node))


def _is_side(names: str) -> bool:
    return is_named(names, words.FOREIGN_CLASS) or is_named(names, list_words.SIDE_CLASS)


def _declared(page: Document, things: list[Thing]) -> Iterator[Card]:
    """The members of lists in JSON-LD that are said to be products."""
    for thing in things:
        for member in objects(thing.get("itemListElement")):
            item = next(iter(objects(member.get("item"))), member)
            url = page.absolute(words_in(item, "url", "@id") or words_in(member, "url") or "")
            for claim in from_json_ld([item]):
                if url and url != page.url:
                    yield Card(url, claim.name, claim.price, claim.availability)

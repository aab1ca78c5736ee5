"""A page flattened to its blocks of text and the boxes that hold them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
_UNREAD = _tags(
    "-comment script style template svg iframe object canvas video audio select "
    "textarea button head title rt rp annotation annotation-xml dialog"
)
_BOXES = HEADINGS | _tags(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main menu nav ol p pre section summary table "
    "td th tr ul"
)
_STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "small"), "italic"),
    **dict.fromkeys(("code", "kbd", "tt"), "literal"),
}
INVISIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\xad\u200b\ufeff]")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_OUT_OF_SIGHT = re.compile(
    r"sr-only|screen-reader|visually-?hidden|headerlink"
    r"|(?:tooltip|popover|popup|rollover|hover)[\w-]{0,12}(?:content|text|block|card|body)"
)
_POWER = re.compile(r"\d\^[-−]?\d")
_LONGEST_SCRIPT_NOTICE = 600
_MOST_CELLS = 30
_LONGEST_CELL = 300
BREAK = "\x00"  # Stands for <br>; the parser lets no NUL into text.

Piece = tuple[str, str, bool]  # Text, the address that it links to, and whether it is inline code.


@dataclass(slots=True)
class Box:
    """A block-level element. It holds the blocks from `start` up to `end`."""

    tag: str
    names: str
    parent: int
    depth: int
    start: int
    end: int = 0
    images: int = 0
    controls: int = 0
    span: tuple[int, int] = (1, 1)  # A cell's rows and columns.
    first_number: int = 1  # Of a numbered list.


class Cell(NamedTuple):
    blocks: list["Block"]
    rows: int
    columns: int


@dataclass(slots=True)
class Block:
    """Running text, with how many of its characters are linked or emphasised."""

    text: str = ""
    box: int = 0
    linked: int = 0
    bold: int = 0
    italic: int = 0
    links: int = 0
    link_target: str = ""
    inline_names: str = ""
    images_before: int = 0
    is_code: bool = False
    pieces: list[Piece] = field(default_factory=list)
    cells: Sequence[Cell] = ()  # Of a table's row.


@dataclass(slots=True)
class Layout:
    """Boxes and blocks in reading order. The first box is the page, and its own parent."""

    boxes: list[Box] = field(default_factory=lambda: [Box("body", "", 0, 0, 0)])
    blocks: list[Block] = field(default_factory=list)


def read_layout(body: LexborNode) -> Layout:
    """What the page shows. Where that is little, what it offers to visitors without scripts too."""
    layout = _walk(body, _UNREAD | {"noscript"})
    if body.css_first("noscript :is(p, li, div) ~ *"):
        whole = _walk(body, _UNREAD)
        if _length(whole) > 2 * _length(layout) + _LONGEST_SCRIPT_NOTICE:
            return whole
    return layout


def _length(layout: Layout) -> int:
    return sum(len(block.text) for block in layout.blocks)


def _walk(body: LexborNode, unread: frozenset[str]) -> Layout:
    """One pass without recursion, so that no nesting is too deep."""
    reader = _Reader()
    opened: list[tuple[LexborNode, str]] = []
    node = body.first_child
    while node is not None or opened:
        if node is None:
            node, role = opened.pop()
            reader.leave(role)
        elif (tag := node.tag or "-comment") == "-text":
            reader.add_text(node.text_content or "")
        elif tag not in unread and (entered := reader.enter(node, tag)):
            opened.append((node, entered))
            node = node.first_child
            continue
        node = node.next
    reader.leave("box")
    return reader.layout


def _names(attributes: dict[str, str | None]) -> str:
    """What the page's author calls an element."""
    if not attributes:
        return ""
    get = attributes.get
    names = " ".join(filter(None, (get("class"), get("id"), get("itemprop"), get("role"))))
    return f"{names} undisplayed" if _is_hidden(attributes) else names


def _count(node: LexborNode, attribute: str) -> int:
    written = (node.attrs.get(attribute) or "").strip()
    return int(written) if re.fullmatch("[1-9][0-9]{0,5}", written) else 1


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))


def _text(pieces: list[Piece]) -> str:
    return "".join([piece[0] for piece in pieces])


class _Reader:
    def __init__(self) -> None:
        self.layout = Layout()
        self.box = 0
        self.block = Block()
        self.pieces: list[Piece] = []
        self.target = ""
        self.inside = dict.fromkeys(("link", "bold", "italic", "literal", "inline", "code"), 0)

    def add_text(self, text: str) -> None:
        if not self.pieces and not self.inside["code"] and text.isspace():
            return
        target = self.target if self.inside["link"] else ""
        self.pieces.append((text, target, self.inside["literal"] > 0))
        if self.inside["link"]:
            self.block.linked += len(text.strip())
        if self.inside["bold"]:
            self.block.bold += len(text.strip())
        if self.inside["italic"]:
            self.block.italic += len(text.strip())

    def enter(self, node: LexborNode, tag: str) -> str | None:
        """Open an element and name its role, or give None if its content is not to be read."""
        boxes = self.layout.boxes
        if tag == "br":
            self.add_break()
            return None
        if tag == "img":
            boxes[self.box].images += 1
            self.block.images_before += 1
            return None
        if tag == "input":
            boxes[self.box].controls += 1
            return None
        if tag in _BOXES and not self.inside["code"]:
            self.end_block()
            depth, start = boxes[self.box].depth + 1, len(self.layout.blocks)
            boxes.append(Box(tag, _names(node.attributes), self.box, depth, start))
            self.box = len(boxes) - 1
            if tag in ("td", "th"):
                boxes[-1].span = _count(node, "rowspan"), _count(node, "colspan")
            elif tag == "ol":
                boxes[-1].first_number = _count(node, "start")
            if tag != "pre":
                return "box"
            role = "code"
        elif tag in _BOXES:
            if self.pieces and not self.pieces[-1][0].endswith(("\n", BREAK)):
                self.add_break()
            role = "inline"
        else:
            attributes = node.attributes
            names = attributes.get("class") or ""
            if _OUT_OF_SIGHT.search(names) or (self.pieces and _is_hidden(attributes)):
                return None
            if not self.pieces and len(self.block.inline_names) < 200:
                self.block.inline_names += f" {tag} {names}"
            if tag == "sup" and _POWER.match(_text(self.pieces[-1:])[-1:] + "^" + node.text()[:2]):
                self.add_text("^")  # Or ten to the sixth would read as 106.
            role = _STYLES.get(tag, "inline")
            if tag == "a" and (target := attributes.get("href")):
                self.block.links += 1
                self.block.link_target = self.target = target
                role = "link"
        self.inside[role] += 1
        return role

    def add_break(self) -> None:
        """Two line breaks in a row end a paragraph."""
        last = _text(self.pieces[-2:]).rstrip()
        if last.endswith(BREAK) and not self.inside["code"]:
            self.end_block()
        elif self.pieces:
            self.pieces.append((BREAK, "", False))

    def leave(self, role: str) -> None:
        if role in ("box", "code"):
            self.end_block()
            box = self.layout.boxes[self.box]
            if box.tag == "tr":
                self.join_cells(box)
            box.end = len(self.layout.blocks)
            if self.box:
                parent = self.layout.boxes[box.parent]
                parent.images += box.images
                parent.controls += box.controls
            self.box = box.parent
        if role != "box":
            self.inside[role] -= 1

    def join_cells(self, row: Box) -> None:
        """A row of data reads as one line. A row that lays out the page stays as it is."""
        boxes, blocks = self.layout.boxes, self.layout.blocks
        if not 2 <= len(blocks) - row.start <= _MOST_CELLS:
            return
        cells = blocks[row.start :]
        if any(
            cell.is_code or len(cell.text) > _LONGEST_CELL or boxes[cell.box].depth > row.depth + 3
            for cell in cells
        ):
            return
        text = " | ".join(cell.text.replace("\n", " ") for cell in cells)
        linked, bold = sum(cell.linked for cell in cells), sum(cell.bold for cell in cells)
        own = (box for box in boxes[self.box + 1 :] if box.parent == self.box)
        columns = [Cell(blocks[box.start : box.end], *box.span) for box in own]
        blocks[row.start :] = [Block(text, self.box, linked, bold, cells=columns)]
        del boxes[self.box + 1 :]

    def end_block(self) -> None:
        block = self.block
        if not self.pieces:
            block.inline_names, block.links = "", 0
            return
        lines = [INVISIBLE.sub("", line) for line in _text(self.pieces).split(BREAK)]
        block.is_code = bool(self.inside["code"])
        if block.is_code:
            block.text = "\n".join(lines).lstrip("\n").rstrip()
        else:
            block.text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
        if block.text:
            block.box, block.pieces = self.box, self.pieces
            self.layout.blocks.append(block)
        self.block, self.pieces = Block(), []

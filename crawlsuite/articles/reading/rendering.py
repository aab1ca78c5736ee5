"""Chosen blocks, written as plain text or as Markdown."""

import re
from itertools import groupby, pairwise
from operator import itemgetter
from urllib.parse import quote, urljoin, urlsplit

from crawlsuite.articles.reading.layout import BREAK, HEADINGS, INVISIBLE, Block, Layout
from crawlsuite.articles.reading.markdown import escaped, inert_lines
from crawlsuite.articles.reading.tables import grid, with_whole_rows

_MOST_LEVELS = 12  # Of boxes above a block, searched for the lists and quotations around it.
_LANGUAGE = re.compile(
    r"\b(?:language|lang|highlight-source|highlight(?=-\w+ notranslate))-([\w+#]+)"
)
_BACKTICKS = re.compile("`+")
_SAFE_IN_ADDRESS = "%/:?#@!$&*+,;=~[]"


def as_text(layout: Layout, blocks: list[Block]) -> str:
    pieces: list[str] = []
    previous = None
    for block in _without_line_numbers(blocks):
        box = layout.boxes[block.box]
        line = next((b for b in (box, layout.boxes[box.parent]) if b.tag in ("li", "tr")), None)
        opens_line = line is not previous and not block.is_code
        pieces.append("\n" if opens_line and line and previous else "\n\n")
        pieces.append(f"- {block.text}" if opens_line and line and line.tag == "li" else block.text)
        previous = line
    return "".join(pieces[1:])


def as_markdown(layout: Layout, blocks: list[Block], base: str) -> str:
    """CommonMark with pipe tables. Links are resolved against `base`."""
    margins = _Margins(layout)
    lines: list[str] = []
    blocks = with_whole_rows(layout, _without_line_numbers(blocks))
    for _, group in groupby(blocks, lambda b: _table_of(layout, b) if b.cells else id(b)):
        run = list(group)
        text = _table(run, base) if run[0].cells else _block(layout, run[0], base)
        lines += margins.around(run[0], text.split("\n"))
    return "\n".join(lines).lstrip("\n")


def _without_line_numbers(blocks: list[Block]) -> list[Block]:
    """A highlighter sets them beside the code, as a listing of their own."""
    gutters = {
        id(block)
        for block, code in pairwise(blocks)
        if block.is_code and code.is_code
        if block.text.split() == [str(n + 1) for n in range(code.text.count("\n") + 1)]
    }
    return [block for block in blocks if id(block) not in gutters]


class _Margins:
    """The bullets, numbers, indents and quotation marks that open each line."""

    def __init__(self, layout: Layout) -> None:
        self.boxes = layout.boxes
        self.indents: dict[int, str] = {}  # Of the list items and quotations begun so far.
        self.counts: dict[int, int] = {}
        self.previous: list[int] = []

    def around(self, block: Block, lines: list[str]) -> list[str]:
        holders = self._holders(block.box)
        begun = "".join(self.indents.get(holder, "") for holder in holders)
        opens_item = holders and holders[-1] not in self.indents and self._is_item(holders[-1])
        tight = opens_item and self.previous and self._list(holders) == self._list(self.previous)
        if tight and (parent := self.boxes[holders[-1]].parent) not in self.counts:
            tight = self.boxes[parent].first_number == 1  # No other number may interrupt a text.
        first = "".join(self.indents.get(holder) or self._begin(holder) for holder in holders)
        rest = "".join(self.indents[holder] for holder in holders)
        self.previous = holders
        gap = [] if tight else [begun.rstrip()]
        return [*gap, first + lines[0], *((rest + line).rstrip() for line in lines[1:])]

    def _holders(self, index: int) -> list[int]:
        found = []
        for _ in range(_MOST_LEVELS):
            if self.boxes[index].tag in ("li", "blockquote"):
                found.append(index)
            index = self.boxes[index].parent
        return found[::-1]

    def _is_item(self, index: int) -> bool:
        return self.boxes[index].tag == "li"

    def _list(self, holders: list[int]) -> int:
        return self.boxes[holders[0]].parent

    def _begin(self, index: int) -> str:
        parent = self.boxes[index].parent
        if not self._is_item(index):
            self.indents[index] = "> "
            return "> "
        self.counts[parent] = self.counts.get(parent, self.boxes[parent].first_number - 1) + 1
        marker = f"{self.counts[parent]}. " if self.boxes[parent].tag == "ol" else "- "
        self.indents[index] = " " * len(marker)
        return marker


def _block(layout: Layout, block: Block, base: str) -> str:
    box = layout.boxes[block.box]
    if block.is_code:
        wrapper = layout.boxes[box.parent]
        names = block.inline_names, box.names, wrapper.names, layout.boxes[wrapper.parent].names
        language = _LANGUAGE.search(" ".join(names))
        fence = _fence(block.text, 3)
        return "\n".join(
            (fence + (language[1] if language else ""), *block.text.splitlines(), fence)
        )
    lines = _lines(block, base)
    if box.tag in HEADINGS:
        return "#" * int(box.tag[1]) + " " + re.sub("#$", r"\\#", " ".join(lines))
    return inert_lines("\\\n".join(lines))


def _table_of(layout: Layout, row: Block) -> int:
    return layout.boxes[row.box].parent


def _table(rows: list[Block], base: str) -> str:
    """The first row is the head, because Markdown has no table without one."""
    table = [
        [" ".join(line for part in cell for line in _lines(part, base)) for cell in row]
        for row in grid(rows)
    ]
    width = max(map(len, table))
    table[0] += [""] * (width - len(table[0]))
    table.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in table)


def _cell(markdown: str) -> str:
    """A bar divides cells even inside code."""
    return markdown.replace("|", "\\|")


def _lines(block: Block, base: str) -> list[str]:
    """A block's lines, with their links and inline code."""
    lines = [""]
    for (target, is_code), run in groupby(block.pieces, itemgetter(1, 2)):
        address = _address(target, base)
        first, *others = "".join(piece[0] for piece in run).split(BREAK)
        lines[-1] = _joined(lines[-1], _span(first, address, is_code))
        lines += [_span(text, address, is_code) for text in others]
    return [" ".join(words) for line in lines if (words := line.split())]


def _joined(left: str, right: str) -> str:
    """Two spans, kept from fusing into an image or a longer fence."""
    if left.endswith("!") and right.startswith("["):
        return f"{left[:-1]}\\!{right}"
    return f"{left} {right}" if left.endswith("`") and right.startswith("`") else left + right


def _span(text: str, address: str | None, is_code: bool) -> str:
    text = INVISIBLE.sub("", text)
    if not (words := text.strip()):
        return text
    if is_code:
        fence = _fence(words, 1)
        marked = f"{fence} {words} {fence}" if "`" in words else f"`{words}`"
    else:
        marked = escaped(words)
    return text.replace(words, f"[{marked}]({address})" if address else marked, 1)


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _address(target: str, base: str) -> str | None:
    """An absolute web address that cannot end its link early, or None."""
    if not target:
        return None
    try:
        address = urljoin(base, target.strip())
        parts = urlsplit(address)
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and parts.netloc
    return quote(address, _SAFE_IN_ADDRESS, errors="replace") if is_web else None

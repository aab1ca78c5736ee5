"""A table's rows as a grid, with each value under its own heading."""

from collections import Counter
from itertools import groupby, takewhile

from crawlsuite.articles.reading.layout import HEADINGS, Block, Cell, Layout

_DEEPEST = 4  # Levels from a text up to its row.
_MOST_COLUMNS = 100
_MOST_PARAGRAPHS = 2  # A cell with more lays out a page or a forum's post.


def with_whole_rows(layout: Layout, blocks: list[Block]) -> list[Block]:
    """Among rows of data, one with a long cell or a single value is a row too."""
    runs = [(row, list(run)) for row, run in groupby(blocks, lambda b: _row_of(layout, b))]
    lead: Counter[int] = Counter()  # Of plain rows of data over the others, in each table.
    for row, run in runs:
        lead[layout.boxes[row].parent] += (1 if run[0].cells else -1) if row else 0
    whole = []
    for row, run in runs:
        is_data = row and lead[layout.boxes[row].parent] >= 0
        fits = is_data and not any(_fits_no_cell(layout, block) for block in run)
        cells = _cells(layout, row, run) if fits else []
        if cells and all(len(cell.blocks) <= _MOST_PARAGRAPHS for cell in cells):
            whole.append(Block(box=row, cells=cells))
        else:
            whole += run
    return whole


def grid(rows: list[Block]) -> list[list[list[Block]]]:
    """A cell that spans rows is repeated in each. One that spans columns stands in the first."""
    placed: list[dict[int, list[Block]]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.cells:
            while column in placed[number]:
                column += 1
            width = max(1, min(cell.columns, _MOST_COLUMNS - column))
            for line in placed[number : number + (cell.rows if column < _MOST_COLUMNS else 1)]:
                line.update({column + n: [] if n else cell.blocks for n in range(width)})
    return [[line.get(n, []) for n in range(max(line, default=0) + 1)] for line in placed]


def _row_of(layout: Layout, block: Block) -> int:
    """The box of its row, or 0."""
    index = block.box
    for _ in range(_DEEPEST):
        if layout.boxes[index].tag == "tr":
            return index
        index = layout.boxes[index].parent
    return 0


def _fits_no_cell(layout: Layout, block: Block) -> bool:
    return bool(block.cells) or block.is_code or layout.boxes[block.box].tag in HEADINGS


def _cells(layout: Layout, row: int, chosen: list[Block]) -> list[Cell]:
    kept, depth = set(map(id, chosen)), layout.boxes[row].depth
    later = (layout.boxes[index] for index in range(row + 1, len(layout.boxes)))
    inside = takewhile(lambda box: box.depth > depth, later)
    return [
        Cell([b for b in layout.blocks[box.start : box.end] if id(b) in kept], *box.span)
        for box in inside
        if box.parent == row
    ]

"""The text of the article on a page, without the page around it."""

from itertools import compress

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.articles.features import Array, Page
from crawlsuite.extract.articles.layout import Block, Box, Layout, read_layout
from crawlsuite.extract.articles.model import trained_model


def article_text(tree: LexborHTMLParser, url: str) -> str:
    """Paragraphs, headings, list items and code as plain text; "" when there is no article."""
    page = read_page(tree)
    return "" if page is None else likely_text(page, trained_model().chances(page))


def read_page(tree: LexborHTMLParser) -> Page | None:
    """The page as the model sees it, or None if it shows no text."""
    if tree.body is None or not (layout := read_layout(tree.body)).blocks:
        return None
    title = tree.head.css_first("title") if tree.head else None
    return Page(layout, title.text()[:300] if title else "")


def likely_text(page: Page, chances: Array) -> str:
    kept = chances >= min(0.5, chances.max() / 2)
    return _plain_text(page.layout, list(compress(page.layout.blocks, kept)))


def _plain_text(layout: Layout, blocks: list[Block]) -> str:
    pieces: list[str] = []
    last_item = last_cell = None
    for block in blocks:
        item, cell = _holder(layout, block, "li"), _holder(layout, block, "td", "th")
        opens_item = item is not None and item is not last_item and not block.is_code
        if cell and last_cell and cell is not last_cell and not block.is_code:
            gap = " | " if cell.parent == last_cell.parent else "\n"
        else:
            gap = "\n" if opens_item and last_item else "\n\n"
        pieces += [gap, f"- {block.text}" if opens_item else block.text]
        last_item, last_cell = item, cell
    return "".join(pieces[1:])


def _holder(layout: Layout, block: Block, *tags: str) -> Box | None:
    """The block's box, or the one around it, if it has one of `tags`."""
    box = layout.boxes[block.box]
    return next((near for near in (box, layout.boxes[box.parent]) if near.tag in tags), None)

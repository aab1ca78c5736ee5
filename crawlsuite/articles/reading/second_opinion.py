"""Which blocks readability-lxml takes for the article. Asked only of a doubtful story."""

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.arrays import Array, Page

_PRUNED = ["head", "script", "style", "noscript", "svg", "nav", "footer", "aside"]
# Past these, readability's time grows faster than the page.
_DEEPEST = 60
_MOST_BOXES = 4000
_LONGEST_HTML = 400_000


def readability_votes(tree: LexborHTMLParser, page: Page) -> Array | None:
    """True for each block that readability keeps, or None if it cannot say."""
    if page.depth.max() > _DEEPEST or len(page.depth) > _MOST_BOXES:
        return None
    pruned = tree.clone()
    pruned.strip_tags(_PRUNED)
    html = pruned.html or ""
    if len(html) > _LONGEST_HTML:
        return None

    from readability.readability import Document, Unparseable  # type: ignore[import-untyped]

    try:
        summary = Document(html).summary()
    except Unparseable:
        return None
    chosen = _squeezed(LexborHTMLParser(summary).text())
    return np.array([_squeezed(block.text)[:60] in chosen for block in page.layout.blocks])


def _squeezed(text: str) -> str:
    """Text without the spaces and cell dividers that two renderings disagree on."""
    return "".join(text.replace("|", "").split())

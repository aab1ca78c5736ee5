"""The text of the article on a page, without the page around it.

A small model gives each block of text its chance of belonging to the article. Where it is in
doubt, readability-lxml tips the balance.
"""

from contextlib import suppress
from itertools import compress
from typing import NamedTuple
from urllib.parse import urljoin

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.features import Array, Page
from crawlsuite.articles.reading.hints import CLUTTER, HIDDEN, NEVER_ARTICLE
from crawlsuite.articles.reading.layout import read_layout
from crawlsuite.articles.reading.model import Model, trained_model
from crawlsuite.articles.reading.rendering import as_markdown, as_text
from crawlsuite.articles.reading.second_opinion import readability_votes

_ALL_LINKED = 0.9
_LIKELY = 0.45
_MOST_DOUBT = 0.15  # Expected wrong text, as a share of the article.
_VOTE_FOR, _VOTE_AGAINST = 0.35, -0.1


class Body(NamedTuple):
    text: str = ""
    markdown: str = ""


def article_body(tree: LexborHTMLParser, url: str, model: Model | None = None) -> Body:
    """Paragraphs, headings, list items and code; empty when there is no article.

    Every site is read alike: `url` only completes the links. The tree may be pruned.
    """
    page = read_page(tree)
    if page is None or page.linked.min() > _ALL_LINKED:
        return Body()
    base = _base_address(tree, url)
    chances = (model or trained_model()).chances(page)
    doubt = np.minimum(chances, 1 - chances) @ page.size / (chances @ page.size)
    if doubt > _MOST_DOUBT and (votes := readability_votes(tree, page)) is not None:
        chances = chances + np.where(votes, _VOTE_FOR, _VOTE_AGAINST)
    kept = _without_hidden(page, chances >= min(_LIKELY, chances.max() / 2))
    kept = _with_structure(page, _without_headline(page, _without_clutter(page, kept)))
    blocks = list(compress(page.layout.blocks, kept))
    return Body(as_text(page.layout, blocks), as_markdown(page.layout, blocks, base))


def read_page(tree: LexborHTMLParser) -> Page | None:
    """The page as the model sees it, or None if it shows no text."""
    if tree.body is None or not (layout := read_layout(tree.body)).blocks:
        return None
    title = tree.head.css_first("title") if tree.head else None
    return Page(layout, title.text()[:300] if title else "")


def _base_address(tree: LexborHTMLParser, url: str) -> str:
    if tree.head and (base := tree.head.css_first("base[href]")):
        with suppress(ValueError):
            return urljoin(url, base.attributes["href"])
    return url


def _without_hidden(page: Page, kept: Array) -> Array:
    """Hidden text counts only where it is nearly all there is, as when a script reveals it."""
    shown = kept & ~page.within(page.hints & HIDDEN)
    return shown if page.size @ shown > page.size @ kept / 5 else kept


def _without_clutter(page: Page, kept: Array) -> Array:
    """Drop comments, consent boxes, and bare links in boxes such as "share" and "related"."""
    text = page.box_totals(page.size * kept)
    minor = text < text[0] / 4  # A box with much of the text is only named like clutter.
    links = page.within(minor & (page.hints & CLUTTER > 0)) & (page.linked > _ALL_LINKED)
    rest = kept & ~links & ~page.within(minor & (page.hints & NEVER_ARTICLE > 0))
    return rest if rest.any() else kept


def _without_headline(page: Page, kept: Array) -> Array:
    """The headline is the article's title, not its first line."""
    first = np.argmax(kept)
    return kept & (page.position != first) if page.heading[first] == 1 else kept


def _with_structure(page: Page, kept: Array) -> Array:
    """Add the code and list items beside kept text, and the subheadings over it."""
    boxes = page.layout.boxes
    tags = np.array([box.tag for box in boxes])[page.box]
    family = page.ancestors[0]
    within = np.maximum.accumulate(kept) & np.maximum.accumulate(kept[::-1])[::-1]
    kept_share = np.bincount(family, kept)[family] / np.bincount(family)[family]
    unlinked = page.linked < 0.5
    code = (tags == "pre") & (within | (kept_share > 0))
    items = (tags == "li") & unlinked & (kept_share >= 0.5)
    kept = kept | code | items
    return np.asarray(kept | (page.heading > 1) & unlinked & within & np.append(kept[1:], False))

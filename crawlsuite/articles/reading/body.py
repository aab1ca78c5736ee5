"""The text of the article on a page, without the page around it.

A small model gives each block of text its chance of belonging, and a few rules tidy its choice.
"""

from contextlib import suppress
from itertools import compress
from typing import NamedTuple
from urllib.parse import urljoin

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.arrays import Array, Page
from crawlsuite.articles.reading.consent import opening_consent
from crawlsuite.articles.reading.hints import CLUTTER, COMMENTS, CONSENT, FRAME, HIDDEN
from crawlsuite.articles.reading.layout import read_layout
from crawlsuite.articles.reading.model import Model, trained_model
from crawlsuite.articles.reading.rendering import as_markdown, as_text
from crawlsuite.articles.reading.second_opinion import readability_votes

_DECLARED_STORY = 'meta[property="og:type"][content="article"]'
_ALL_LINKED = 0.9
_LIKELY_IN_STORY = 0.5
_LIKELY_ELSEWHERE = 0.35
_MOST_DOUBT = 0.3  # The text that the model expects to get wrong, against all that it keeps.
_VOTE = 0.2
_SHORTEST_STORY = 100  # Bytes of prose. With less beside it, a consent request is the page.


class Body(NamedTuple):
    text: str = ""
    markdown: str = ""


def article_body(tree: LexborHTMLParser, url: str, model: Model | None = None) -> Body:
    """Paragraphs, headings, list items and code; empty when there is no article.

    Every site is read alike: `url` only completes the links.
    """
    page = read_page(tree)
    if page is None or page.linked.min() > _ALL_LINKED:
        return Body()
    model = model or trained_model()
    kept = _chosen(tree, page, model)
    consent = opening_consent(page, kept)
    if (consent & kept).any():
        unframed = ~consent & ~page.within(page.hints & FRAME)
        if page.prose @ unframed >= _SHORTEST_STORY:
            page = page.without(consent)  # Judged anew: the request may have outshone the story.
            kept = _chosen(tree, page, model)
    layout, blocks = page.layout, list(compress(page.layout.blocks, kept))
    return Body(as_text(layout, blocks), as_markdown(layout, blocks, _base_address(tree, url)))


def read_page(tree: LexborHTMLParser) -> Page | None:
    """The page as the model sees it, or None if it shows no text."""
    if tree.body is None or not (layout := read_layout(tree.body)).blocks:
        return None
    title = tree.head.css_first("title") if tree.head else None
    is_story = tree.css_first(_DECLARED_STORY) is not None
    return Page(layout, title.text()[:300] if title else "", is_story)


def _base_address(tree: LexborHTMLParser, url: str) -> str:
    if tree.head and (base := tree.head.css_first("base[href]")):
        with suppress(ValueError):
            return urljoin(url, base.attributes["href"])
    return url


def _chosen(tree: LexborHTMLParser, page: Page, model: Model) -> Array:
    is_story, chances = model.judge(page)
    doubt = np.minimum(chances, 1 - chances) @ page.size / (chances @ page.size)
    # Readability knows stories only: on threads and listings its votes do harm.
    if is_story and doubt > _MOST_DOUBT and (votes := readability_votes(tree, page)) is not None:
        chances = chances + _VOTE * votes
    kept = chances >= min(_LIKELY_IN_STORY if is_story else _LIKELY_ELSEWHERE, chances.max() / 2)
    if is_story:
        kept = _without_clutter(page, _without_hidden(page, kept), COMMENTS | CONSENT, CLUTTER)
    else:
        kept = _without_repeats(page, _without_clutter(page, kept, CONSENT, FRAME))
    kept = _without_comments_on_article(page, kept)
    return _with_structure(page, _without_headline(page, kept))


def _without_repeats(page: Page, kept: Array) -> Array:
    """A reply quotes an earlier post, and a landing page has a copy for each size of screen."""
    first: dict[str, int] = {}
    fresh = kept.copy()
    for index in np.flatnonzero(kept & (page.prose > 0)).tolist():
        block = page.layout.blocks[index]
        fresh[index] = block.is_code or first.setdefault(block.text, index) == index
    return fresh


def _without_hidden(page: Page, kept: Array) -> Array:
    """Hidden text counts only where it is nearly all there is, as when a script reveals it."""
    shown = kept & ~page.within(page.hints & HIDDEN)
    return shown if page.size @ shown > page.size @ kept / 5 else kept


def _without_clutter(page: Page, kept: Array, unwanted: int, link_lists: int) -> Array:
    """Drop boxes with `unwanted` names, and bare links in those named like `link_lists`."""
    text = page.box_totals(page.size * kept)
    minor = text < text[0] / 4  # A box with much of the text is only named like clutter.
    links = page.within(minor & (page.hints & link_lists > 0)) & (page.linked > _ALL_LINKED)
    rest = kept & ~links & ~page.within(minor & (page.hints & unwanted > 0))
    return rest if rest.any() else kept


def _without_comments_on_article(page: Page, kept: Array) -> Array:
    """Comments that follow an `<article>` with a headline are no part of it, however long."""
    is_whole = (page.box_totals(page.heading == 1) > 0) & (
        page.box_totals(kept & (page.heading == 0)) > 0
    )
    ends = page.end[(page.tags == "article") & is_whole]
    if len(ends) != 1:
        return kept
    return kept & ~page.within((page.hints & COMMENTS > 0) & (page.start >= ends[0]))


def _without_headline(page: Page, kept: Array) -> Array:
    """The headline is the article's title, not its first line."""
    first = np.argmax(kept)
    return kept & (page.position != first) if page.heading[first] == 1 else kept


def _with_structure(page: Page, kept: Array) -> Array:
    """Add the code and list items beside kept text, and the headings and captions over it."""
    tags = page.tags[page.box]
    family = page.ancestors[0]
    within = np.maximum.accumulate(kept) & np.maximum.accumulate(kept[::-1])[::-1]
    kept_share = np.bincount(family, kept)[family] / np.bincount(family)[family]
    unlinked = page.linked < 0.5
    code = (tags == "pre") & (within | (kept_share > 0))
    items = (tags == "li") & unlinked & (kept_share >= 0.5)
    kept = kept | code | items
    kept = kept | (tags == "li") & unlinked & (page.box_totals(kept)[page.box] > 0)
    leads = (page.heading > 1) & within | (tags == "caption")
    return np.asarray(kept | leads & unlinked & np.append(kept[1:], False))

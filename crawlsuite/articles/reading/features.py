"""The numbers by which the model judges each block: one row a block."""

from collections import Counter

import numpy as np

from crawlsuite.articles.reading.arrays import Array, Page, bits, codes
from crawlsuite.articles.reading.hints import (
    BODY,
    CLUTTER,
    FRAME,
    KIND_HINTS,
    NAME_HINTS,
    name_hints,
)
from crawlsuite.articles.reading.layout import Block

_SENTENCE_ENDS = tuple('.!?…。！？।؟"”’»」)')
_LANDMARKS = ("nav", "header", "footer", "aside", "form", "article", "section", "blockquote", "li")
_KINDS = ("p", "li", "div", "tr", "pre")


def block_features(page: Page) -> Array:
    """What a block says, what it is called, and where it lies."""
    own = np.array([_text_features(block) for block in page.layout.blocks]).T
    boxes = page.layout.boxes
    tags = page.tags[page.box]
    images = np.array([box.images for box in boxes])
    controls = np.array([box.controls for box in boxes])
    repeats = Counter(block.text for block in page.layout.blocks)
    size, links = page.box_totals(page.size) + 1, page.box_totals(page.size * page.linked)
    count = page.end - page.start
    headline = int(np.argmax(page.in_title + 0.4 * (page.heading == 1) + 0.1 * (page.heading > 0)))
    # A box that holds the headline or an article body is a wrapper, whatever it is called.
    in_body = page.inherited(np.where(page.hints & BODY, page.depth, -1))
    holds_headline = (page.start <= headline) & (headline < page.end)
    all_prose = page.box_totals(page.prose)
    is_wrapper = holds_headline | (page.box_totals(page.prose * (in_body >= 0)) > all_prose[0] / 3)
    is_clutter = (page.hints & CLUTTER > 0) & ~is_wrapper
    clutter = page.inherited(np.where(is_clutter, all_prose / (all_prose[0] + 1), -1))
    likely_prose = (page.prose + page.size * (1 - page.linked) / 5) * np.where(clutter < 0, 1, 0.1)
    prose = page.box_totals(likely_prose)
    prose_before = np.cumsum(likely_prose) / (prose[0] + 1)
    shared_depth = page.inherited(np.where(holds_headline, page.depth, -1))
    latest_heading = np.maximum.accumulate(np.where(page.heading > 0, page.position, 0))
    columns = [
        *own,
        *(tags == kind for kind in _KINDS),
        *page.phrases.T,
        *page.phrases[latest_heading].T,
        *_name_features(page, all_prose / (all_prose[0] + 1)),
        *_container_features(page, likely_prose),
        np.where(clutter < 0, 2, clutter),
        np.where(in_body < 0, 99, page.depth[page.box] - in_body),
        page.depth[page.box[headline]] - shared_depth,
        page.inherited(np.where(holds_headline, prose / (prose[0] + 1), -1)),
        likely_prose / (prose[0] + 1),
        page.size,
        page.linked,
        page.heading,
        page.in_title,
        page.heading[latest_heading],
        page.position - latest_heading,
        np.array([repeats[block.text] for block in page.layout.blocks]),
        np.sign(page.position - headline),
        prose_before,
        prose_before - prose_before[headline],
        page.size / size[0],
        images[page.box],
    ]
    for group in (page.path, page.section):
        columns += [
            np.bincount(group)[group],
            np.bincount(group, likely_prose)[group] / (prose[0] + 1),
            _group_mean(group, page.linked, page.size),
        ]
    twins = codes(list(zip(page.parent.tolist(), page.style.tolist(), strict=True)))
    for box in page.ancestors:
        columns += [
            prose[box] / (prose[0] + 1),
            links[box] / size[box],
            size[box] / count[box],
            count[box],
            images[box] / count[box],
            controls[box],
            np.bincount(twins)[twins[box]],
            (page.position - page.start[box]) / count[box],
            holds_headline[box],
        ]
    for offset in (-2, -1, 1, 2):
        columns += [_shifted(values, offset) for values in (page.size, page.linked, page.heading)]
    columns += _template_features(page)
    return _table(columns, _page_features(page, headline, is_wrapper))


def page_summary(page: Page, rows: Array) -> Array:
    """One row for the whole page: what its typical paragraph is like."""
    return np.asarray(np.average(rows, 0, page.prose + 1), np.float32)[None]


def _table(columns: list[Array], constants: list[float]) -> Array:
    """One row a block: its own numbers, then those of the whole page."""
    table = np.empty((len(columns[0]), len(columns) + len(constants)), np.float32)
    table[:, : len(columns)] = np.array(columns, np.float32).T
    table[:, len(columns) :] = constants
    return table


def _page_features(page: Page, headline: int, is_wrapper: Array) -> list[float]:
    """What tells a story from a thread, a listing or a landing page."""
    inside = ~page.within((page.hints & FRAME > 0) & ~is_wrapper)
    prose, size = page.prose * inside, page.size * inside
    whole = prose.sum() + 1
    named = page.inherited(np.where(bits(page.hints, NAME_HINTS)[:, KIND_HINTS], 1, -1)) > 0
    return [
        whole,
        whole / (size.sum() + 1),
        size @ page.linked / (size.sum() + 1),
        np.bincount(page.ancestors[0], prose).max() / whole,
        np.bincount(page.route, prose).max() / whole,
        (inside & (page.heading > 0)) @ page.linked / (np.count_nonzero(inside * page.heading) + 1),
        page.in_title[headline],
        page.is_declared_story,
        *(prose @ named / whole),
    ]


def _template_features(page: Page) -> list[Array]:
    """Posts and cards repeat one template: how the blocks in the same slot of it look."""
    route, ones = page.route, np.ones(len(page.size))
    texts = codes([block.text for block in page.layout.blocks])
    is_first = np.zeros(len(texts))
    is_first[np.unique(texts, return_index=True)[1]] = 1
    runs = np.bincount(route, np.diff(route, prepend=-1) != 0)[route]
    total = np.bincount(route, page.size)[route]
    prose = np.bincount(route, page.prose)[route]
    return [
        is_first,
        runs,
        total / total.max(),
        prose / (prose.max() + 1),
        _group_mean(route, page.size, ones),
        _group_mean(route, is_first, ones),
        _group_mean(route, page.linked, page.size),
        page.position / len(ones),
        np.cumsum(page.size) / page.size.sum(),
        *(page.within(page.tags == tag) for tag in _LANDMARKS),
        page.within(page.tags == "main") * 2 - (page.tags == "main").any(),
    ]


def _text_features(block: Block) -> tuple[float, ...]:
    text, length = block.text, len(block.text)
    opening = text[:60]
    return (
        text.endswith(_SENTENCE_ENDS),
        text.endswith((":", "：")),
        text.endswith(("...", "…", "…]", "»", "→")),
        text.endswith(("?", "？")),
        opening.startswith(("(", "[", "*", "—")),
        opening.isupper(),
        opening.istitle(),
        sum(map(str.isdigit, opening)) / len(opening),
        ":" in opening,
        "|" in text,
        "@" in text,
        opening.startswith("http"),
        opening[:4].isupper() and ":" in opening[:20],
        text.count("\n"),
        text.count(" ") / length,
        text.count(",") / length,
        block.bold / length,
        block.italic / length,
        block.links,
        block.link_target.startswith("#"),
        block.images_before,
    )


def _name_features(page: Page, prose_share: Array) -> list[Array]:
    """For each hint, the page's share of prose in the nearest box that carries it, or -1.

    The share tells a sidebar from a wrapper that is merely called "content-sidebar".
    """
    shares = np.where(bits(page.hints, NAME_HINTS), prose_share[:, None], -1).astype(np.float32)
    inline = bits([name_hints(block.inline_names) for block in page.layout.blocks], NAME_HINTS)
    wholly_inline = inline & (page.size < 200)[:, None]
    return list(np.where(wholly_inline, 0, page.inherited(shares)).T)


def _container_features(page: Page, weight: Array) -> list[Array]:
    """Where a block lies relative to two guesses at the box that holds the article."""
    near, far = page.ancestors[:2]
    boxes = len(page.start)
    votes = np.bincount(near, weight, boxes) + np.bincount(far, weight, boxes) / 2
    total = page.box_totals(weight)
    smallest_with_most = np.where(total >= 0.7 * total[0], page.depth, -1)
    columns = [votes[box] / (votes.max() + 1e-6) for box in (near, far)]
    for box in (int(np.argmax(votes)), int(np.argmax(smallest_with_most))):
        start, end = page.start[box], page.end[box]
        columns += [
            np.minimum(page.position - start, 0) + np.maximum(page.position - end + 1, 0),
            page.position - start,
            end - page.position,
            page.depth[page.box] - page.depth[box],
        ]
    return columns


def _group_mean(group: Array, values: Array, weight: Array) -> Array:
    totals, weights = np.bincount(group, values * weight), np.bincount(group, weight)
    return np.asarray(totals[group] / weights[group])


def _shifted(values: Array, offset: int) -> Array:
    """Each block's neighbour at `offset`, and 0 beyond the page."""
    margin = np.zeros(abs(offset))
    first = abs(offset) + offset
    return np.concatenate((margin, values, margin))[first : first + len(values)]

"""A page's layout as arrays, in which the model and the rules reckon with all blocks at once."""

import re
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crawlsuite.articles.reading.hints import PHRASE_HINTS, name_hints, phrase_hints
from crawlsuite.articles.reading.layout import HEADINGS, Layout

Array = NDArray[Any]

_WORD = re.compile(r"\w+|©")


class Page:
    """A layout as arrays. Blocks of a box are consecutive, so its totals are cheap."""

    def __init__(self, layout: Layout, title: str, is_declared_story: bool) -> None:
        boxes, blocks = layout.boxes, layout.blocks
        self.layout = layout
        self.title = title
        self.is_declared_story = is_declared_story
        self.tags = np.array([box.tag for box in boxes])
        self.start = np.array([box.start for box in boxes])
        self.end = np.array([box.end for box in boxes])
        self.parent = np.array([box.parent for box in boxes])
        self.depth = np.array([box.depth for box in boxes])
        self.box = np.array([block.box for block in blocks])
        self.position = np.arange(len(blocks))
        # Bytes, because a Chinese character says about as much as three Latin ones.
        self.size = np.array([len(block.text.encode(errors="replace")) for block in blocks])
        self.linked = np.array([min(block.linked / len(block.text), 1) for block in blocks])
        self.prose = np.maximum(self.size * (1 - self.linked) - 40, 0)
        self.heading = np.array(
            [int(tag[1]) if (tag := boxes[block.box].tag) in HEADINGS else 0 for block in blocks]
        )
        self.section = np.cumsum(self.heading > 0)
        self.ancestors = self._ancestors()
        self.hints = np.array(
            [name_hints(f"{box.tag} {box.names}") if box.end > box.start else 0 for box in boxes]
        )
        self.style = codes([(box.tag, box.names) for box in boxes])
        self.path = codes(
            list(zip(*(self.style[box].tolist() for box in self._lineage()), strict=True))
        )
        self.route = self._routes()[self.box]
        title_words = set(_WORD.findall(title.lower()))
        words = [set(_WORD.findall(block.text[:300].lower())) for block in blocks]
        self.phrases = bits([phrase_hints(some) for some in words], PHRASE_HINTS)
        self.in_title = np.array(
            [len(some & title_words) / (len(some | title_words) or 1) for some in words]
        )

    def without(self, dropped: Array) -> "Page":
        """The page as it would be if it lacked some blocks."""
        place = np.concatenate(([0], np.cumsum(~dropped))).tolist()
        boxes = [replace(b, start=place[b.start], end=place[b.end]) for b in self.layout.boxes]
        blocks = list(compress(self.layout.blocks, ~dropped))
        return Page(Layout(boxes, blocks), self.title, self.is_declared_story)

    def _routes(self) -> Array:
        """The same number for boxes that are reached from the page through the same tags."""
        seen: dict[tuple[int, str], int] = {}
        routes = [0]
        for box in self.layout.boxes[1:]:
            routes.append(seen.setdefault((routes[box.parent], box.tag), len(seen) + 1))
        return np.array(routes)

    def _lineage(self) -> list[Array]:
        return [self.box, self.parent[self.box], self.parent[self.parent[self.box]]]

    def _ancestors(self) -> list[Array]:
        """Each block's four nearest boxes that add text, so that mere wrappers do not count."""
        spans = (self.end - self.start).tolist()
        wider = [0] * len(spans)
        for index, parent in enumerate(self.parent.tolist()):
            wider[index] = parent if spans[parent] > spans[index] else wider[parent]
        step = np.array(wider)
        found = [np.where(np.array(spans)[self.box] > 1, self.box, step[self.box])]
        for _ in range(3):
            found.append(step[found[-1]])
        return found

    def inherited(self, values: Array) -> Array:
        """For each block, the value of the nearest box around it that has one other than -1."""
        above = self.parent
        for _ in range(int(self.depth.max()).bit_length()):  # Each pass looks twice as far up.
            values = np.where(values < 0, values[above], values)
            above = above[above]
        return np.asarray(values[self.box])

    def within(self, chosen: Array) -> Array:
        """Whether each block lies in one of the `chosen` boxes."""
        return self.inherited(np.where(chosen, 1, -1)) > 0

    def box_totals(self, values: Array) -> Array:
        running = np.concatenate(([0], np.cumsum(values)))
        return np.asarray(running[self.end] - running[self.start])


def codes(keys: list[Any]) -> Array:
    """The same number for equal keys."""
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys])


def bits(masks: list[int] | Array, width: int) -> Array:
    return (np.array(masks, dtype=np.int64)[:, None] >> np.arange(width) & 1).astype(bool)

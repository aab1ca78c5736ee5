"""Learns what a shop's product pages repeat, so that it need not be parsed and searched again.

The frame is the menus, scripts and footers, which are most of a page. A piece of it is left out
only if sample pages read the same without it. A page that then lacks something that they had is
read again whole. So is, as a check, every fiftieth page, the first of each layout, and each that
takes a value from a new kind of place. One difference ends the shortcut, and puts in doubt every
page that was read by it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from crawlsuite.extract.stock import read_stock
from crawlsuite.shops.page import BRAND_PATHS, SHOWN_ONLY, ProductPage
from crawlsuite.shops.visit import Visit

Reader = Callable[[bytes], Visit]
Span = tuple[int, int]

_SAMPLES = 3
_SAMPLE_EVERY = 5  # Neighbours in a listing have more in common than the frame.
_CHECK_EVERY = 50
_SMALLEST_ELEMENT, _SMALLEST_PIECE = 40, 400  # Bytes.
_MOST_PIECES = 200
_OPENING = 120
_BEFORE, _AFTER = 3000, 8000  # Bytes around the title.
_TITLE = re.compile(rb"<h1\b", re.IGNORECASE)
_NEEDED = {"name", "price"}
_DETAILS = ("price", "currency", "availability", "sku", "category", "description", "images")
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1>|\Z)|<(/?)([a-z][\w-]*)[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_BRAND_LINK = re.compile(rf"href=[^<>]{{0,200}}?(?:{'|'.join(BRAND_PATHS)})")
_BRAND_KEY = re.compile(r"""(?:rand|vendor|anufacturer)(?:_?[nN]ame)?\\?["']?\s?[:=]\s?[\[{"'\\]""")
_CLASS = re.compile(r"""class=["']([a-zA-Z_-]+)""")  # The first name, without a product's number.
_LABEL = re.compile(r">\s*+([^<>]{2,50}?)\s*<")


class Sample(NamedTuple):
    body: bytes
    read: Reader
    page: ProductPage


class Frame:
    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._pieces: list[bytes] = []  # In the order of the page.
        self._usual: list[str] = []  # The details that every sample has.
        self._checked_sources: set[tuple[str, str]] = set()
        self._checked_layouts: set[int] = set()
        self._products = self._misses = 0
        self.has_failed = False

    def cut(self, body: bytes, read: Reader) -> Visit:
        """The page without its frame, once that is known. `vet` says whether it may be used."""
        if not self._pieces or self._misses >= self._products + _CHECK_EVERY:
            return read(body)
        short = read(_without(self._pieces, body))
        short.whole = partial(read, body)
        return short

    def vet(self, visit: Visit, body: bytes, read: Reader) -> Visit:
        """What `cut` gave if it is a product's page like the samples, or else the whole page."""
        if not visit.whole:
            self._sample(visit, body, read)
            return visit
        if self.has_failed or not self._is_usual(visit):
            self._misses += 1
            return read(body)
        sources, layout = visit.page.sources.items(), _layout(visit.html)
        is_known = sources <= self._checked_sources and layout in self._checked_layouts
        if is_known:
            self._products += 1
        else:
            self._misses += 1
        if is_known and self._products % _CHECK_EVERY:
            return visit
        if not _agree(visit.page, (whole := read(body)).page):
            self._pieces, self.has_failed = [], True
        self._checked_sources.update(sources)
        self._checked_layouts.add(layout)
        return whole

    def _sample(self, visit: Visit, body: bytes, read: Reader) -> None:
        if len(self._samples) < _SAMPLES and self._is_usual(visit):
            self._products += 1
            if self._products % _SAMPLE_EVERY == 0:
                self._samples.append(Sample(body, read, visit.page))
            if len(self._samples) == _SAMPLES:
                self._learn(is_weighed=not visit.is_pinned)

    def _is_usual(self, visit: Visit) -> bool:
        page = visit.page
        # Without the frame, a side box's sum comes nearer the title, and could pass for the price.
        is_vouched = page.is_price_sure and page.sources.get("price") != SHOWN_ONLY
        if not (page.is_product and page.is_kind_sure and is_vouched) or page.unmatched & _NEEDED:
            return False
        return all(getattr(page.products[0], name) for name in ("price", *self._usual))

    def _learn(self, *, is_weighed: bool) -> None:
        shown = [sample.page.products[0] for sample in self._samples]
        self._usual = [name for name in _DETAILS if all(getattr(one, name) for one in shown)]
        first, *others = (sample.body for sample in self._samples)
        pieces = list(_repeated(first, others, _near_titles(first) if is_weighed else []))
        largest = set(sorted(pieces, key=len)[-_MOST_PIECES:])
        self._adopt([piece for piece in pieces if piece in largest])

    def _adopt(self, pieces: list[bytes]) -> None:
        """As many of these as the samples can do without."""
        tried = self._pieces + pieces
        if all(
            _agree(read(_without(tried, body)).page, page) for body, read, page in self._samples
        ):
            self._pieces = tried
        elif len(pieces) > 1:
            self._adopt(pieces[: len(pieces) // 2])
            self._adopt(pieces[len(pieces) // 2 :])


def _agree(one: ProductPage, other: ProductPage) -> bool:
    said = ("products", "canonical", "unmatched", "is_product", "is_kind_sure", "is_price_sure")
    return all(getattr(one, name) == getattr(other, name) for name in said)


def _layout(html: str) -> int:
    """The kinds of block in a page, in order. One that lacks a block may read another instead."""
    return hash(tuple(dict.fromkeys(_CLASS.findall(html))))


def _without(pieces: Sequence[bytes], body: bytes) -> bytes:
    kept, end = [], 0
    for piece in pieces:
        start = body.find(piece[:_OPENING], end)
        if start >= 0 and body.startswith(piece, start):
            kept.append(body[end:start])
            end = start + len(piece)
    return b"".join([*kept, body[end:]])


def _near_titles(body: bytes) -> list[Span]:
    """What stays for the general reader, which weighs a text by its distance from the title."""
    titles = (found.start() for found in _TITLE.finditer(body))
    return [(at - _BEFORE, at + _AFTER) for at in titles] or [(0, len(body))]


def _repeated(body: bytes, others: Sequence[bytes], kept: Sequence[Span]) -> Iterator[bytes]:
    """The runs of whole elements that the other pages have too, byte for byte."""
    # Searching the other pages for each element would take the square of a page's size.
    shared = set.intersection(*({hash(one[a:b]) for a, b in _elements(one)} for one in others))
    runs: list[list[Span]] = []
    reached = 0
    for start, end in sorted(_elements(body)):
        if start < reached or end - start < _SMALLEST_ELEMENT:
            continue
        is_near = any(start < last and first < end for first, last in kept)
        if is_near and not body.startswith((b"<script", b"<style", b"<svg"), start):
            continue
        if hash(element := body[start:end]) in shared and not _may_tell(element):
            # Only small ones are joined: one change to a run keeps all of it in the page.
            is_small = runs and max(end - start, reached - runs[-1][-1][0]) < _SMALLEST_PIECE
            if not is_small or body[reached:start].strip():
                runs.append([])
            runs[-1].append((start, end))
            reached = end
    while runs:
        run = runs.pop(0)
        if len(piece := body[run[0][0] : run[-1][1]]) < _SMALLEST_PIECE:
            continue
        if len(run) == 1 or all(piece in other for other in others):
            yield piece
        else:
            runs[:0] = run[: len(run) // 2], run[len(run) // 2 :]


def _may_tell(piece: bytes) -> bool:
    """Of a few products, and of no sample: a list of brands, or a "Sold out" that most hide."""
    markup = piece.decode(errors="replace")
    names_brands = _BRAND_LINK.search(markup) or _BRAND_KEY.search(markup)
    return bool(names_brands) or any(map(read_stock, _LABEL.findall(markup)))


def _elements(body: bytes) -> Iterator[Span]:
    """Where each element that has an end tag starts and ends. The parser keeps no offsets."""
    opened: dict[bytes, list[int]] = {}
    for tag in _TAG.finditer(body):
        raw_text, is_end, name = tag.groups()
        if raw_text:
            yield tag.span()
        elif name and not is_end:
            opened.setdefault(name.lower(), []).append(tag.start())
        elif name and (starts := opened.get(name.lower())):
            yield starts.pop(), tag.end()

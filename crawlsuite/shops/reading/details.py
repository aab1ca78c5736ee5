"""A product's size, category, description and images."""

import re
from typing import Any

from crawlsuite.extract.json_values import objects
from crawlsuite.extract.markup import attribute, text_of
from crawlsuite.shops.reading.claims import words_in
from crawlsuite.shops.reading.price import Sum
from crawlsuite.shops.reading.view import View, names_of
from crawlsuite.shops.sizes import Size, read_size

_SIZE_LABEL = re.compile(r"(?:вес|масса|объ[её]м|фасовка|net weight|volume|inhalt|contenu)\b", re.I)
_PICTURE_CLASS = re.compile(r"gallery|product|photo|zoom|detail")
_NOT_A_PHOTO = re.compile(r"logo|icon|sprite|spinner|loader|loading|\.svg|\.gif")
_NUMBERED = re.compile(r"\d ?[^\W\d]")
_MAX_IMAGES = 30


def size(view: View, price: Sum, name: str | None) -> Size:
    """What the price buys, else the size that is chosen or shown beside it, else the name's."""
    beside = []
    start = view.at if price.index is None else price.index
    for n in range(max(view.at + 1, start - 6), min(len(view.pieces), start + 8)):
        text = view.pieces[n]
        if len(text) > 20 or n == price.index or not view.owns(view.nodes[n]):
            continue
        if _SIZE_LABEL.match(text) or text.isdigit():
            beside.append((False, view.line(n, 2)))
        elif text[0].isdigit() and (holder := view.nodes[n].parent):
            beside.append((bool(re.search("active|selected|checked", names_of(holder))), text))
    chosen = [text for is_chosen, text in beside if is_chosen]
    others = [text for _, text in beside if len(text) < 25]
    labels = [
        text for text in (*chosen, name or "", *others) if text == name or _NUMBERED.search(text)
    ]
    found = read_size(price.per, *labels[:4])
    return found if found.known else Size()


def category(view: View, things: list[dict[str, Any]], name: str | None) -> str | None:
    trails = (thing for thing in things if thing.get("@type") == "BreadcrumbList")
    steps = objects(next(trails, {}).get("itemListElement"))
    labels = [words_in(step, "name") or words_in(step.get("item"), "name") for step in steps]
    if not labels and (trail := view.page.tree.css_first("[class*=readcrumb]:not(body, a)")):
        labels = [text_of(link) for link in trail.css("a")[:10]]
    return " / ".join(dict.fromkeys(text for text in labels if text and text != name)) or None


def description(view: View) -> str | None:
    blocks = view.own(
        "div[class*=escription], div[id*=escription], div[class*=detail-text], div[class*=about]", 6
    )
    return next(filter(None, map(text_of, blocks)), None)


def images(view: View) -> list[str]:
    """The pictures in the product's gallery."""
    found = []
    for node in view.page.tree.tags("img")[: 4 * _MAX_IMAGES]:
        address = attribute(node, "data-src") or attribute(node, "src")
        named = names_of(node) + names_of(node.parent or node)
        if _PICTURE_CLASS.search(named) and not _NOT_A_PHOTO.search(address) and view.owns(node):
            found.append(address)
    return found[:_MAX_IMAGES]

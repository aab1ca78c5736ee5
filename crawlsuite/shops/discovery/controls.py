"""A listing's controls for turning its pages: links, buttons and radio buttons."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode
from w3lib.url import add_or_replace_parameter

from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.urls import page_url
from crawlsuite.shops.discovery.addresses import is_paging

_NEXT = re.compile(
    r"(?:next(?: page)?|weiter|nächste\w*(?: seite)?|suivante?|siguiente|następn\w+|далее|впер[её]д"
    r"|следующ\w+)?\s*[>›»→]?"
)
_MORE = re.compile(
    r"load more|more (?:products|results|items)|mehr (?:laden|produkte|artikel)|plus de produits"
    r"|weitere (?:produkte|artikel)|charger plus|cargar más|más productos|więcej produktów"
    r"|(?:показать|загрузить) ещ[её]"
)
_ADDRESS_ATTRIBUTES = "href", "data-url", "data-href", "data-next", "data-next-url"


class Controls(NamedTuple):
    numbered: dict[str, int]  # Each address, and the number on its control.
    onward: list[str]  # Those of "next" and "load more".
    needs_script: bool  # A "load more" button has no address.


def read_controls(page: Document, url: str) -> Controls:
    numbered, onward, needs_script = {}, [], False
    for node in page.select("a, button, link[rel~=next], input[type=radio]"):
        label = _label(node)
        if label.isdecimal() and len(label) < 6:
            if address := _address(node, page, url):
                numbered[address] = int(label)
        elif "next" in attribute(node, "rel").split() or (label and _NEXT.fullmatch(label)):
            onward.append(_address(node, page, url))
        elif len(label) < 40 and _MORE.search(label) and not _is_off(node):
            onward.append(address := _address(node, page, url))
            needs_script |= not address
    return Controls(numbered, list(filter(None, onward)), needs_script)


def _label(node: LexborNode) -> str:
    text = attribute(node, "value") if node.tag == "input" else node.text(strip=True)
    return text.lower()


def _address(node: LexborNode, page: Document, url: str) -> str | None:
    if node.tag == "input":
        name, value = attribute(node, "name"), attribute(node, "value")
        return add_or_replace_parameter(url, name, value) if is_paging(name) else None
    given = (attribute(node, name) for name in _ADDRESS_ATTRIBUTES)
    found = (page.absolute(text) for text in given if text and not text.startswith("#"))
    return next(map(page_url, filter(None, found)), None)


def _is_off(node: LexborNode) -> bool:
    """Themes leave the button on a listing's last page, and hide it."""
    return any(
        {"hidden", "disabled"} & {*one.attrs, *attribute(one, "class").split()}
        or "none" in attribute(one, "style") + attribute(one, "class")
        for one in (node, node.parent)
        if one
    )

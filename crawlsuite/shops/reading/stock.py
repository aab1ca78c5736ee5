"""Whether the page's own product can be had."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute
from crawlsuite.extract.stock import read_stock
from crawlsuite.items import Availability
from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import View, names_of

# Where wording is about one size, one branch or a dialog, and not about the product.
_PARTIAL = re.compile(
    r"option|variant|swatch|sizes|size[-_]*(?:pick|sel|list|item)|store|shop(?!ify)|deliver|pickup"
    r"|modal|popup|popover|tooltip|newsletter"
)
_BUTTON_NAME = re.compile(r"add[-_]?(?:to)?[-_]?(?:cart|bag|basket)|(?:btn|button)[-_](?:cart|buy)")
_SERVICE = re.compile(r"(?:\w+ )?(?:deliver|shipping|pick ?up|collect|image|video|gift|financ)")
_STOCK_LABEL = re.compile(
    r"stock|avail|status|dispon|verfüg|liefer|bestand|dostęp|налич|наявн|стат"
)
_CONTROLS = ":is(button, [type=submit], [type=image], [type=button], a[class*=add])"
_MAX_LABEL = 50  # Characters.
_MAX_BUTTONS = 40


def availability(view: View, claims: Sequence[Claim]) -> tuple[Availability | None, str]:
    """Markup that says "in stock" is often a constant, so words by the title overrule it."""
    stated = next((claim for claim in claims if claim.availability), None)
    said = next(_wordings(view, is_stated=bool(stated)), None)
    if said and said != "InStock":
        return said, "words on the page"
    if stated:
        return stated.availability, f"{stated.source} availability"
    if said:
        return said, "words on the page"
    if _can_order(view):
        return "InStock", "the buy button"
    # With options to choose, a disabled button may only be waiting for the choice.
    is_gone = any(_buy_buttons(view)) and not view.has_options
    return ("OutOfStock" if is_gone else None), "the disabled buy button"


def _can_order(view: View) -> bool:
    return not all(_is_disabled(view, button) for button in _buy_buttons(view))


def _wordings(view: View, is_stated: bool) -> Iterator[Availability]:
    """What labels say between the title and a working buy button, which says "in stock"."""
    nearby = view.pieces[view.at : view.at + 120]  # Words that recur here are each option's.
    for n in view.around(0, 40 if is_stated else 120):
        text, node = view.pieces[n], view.nodes[n]
        if len(text) > _MAX_LABEL or view.repeats_title(n):
            continue
        if text.isdigit() or text.endswith(":"):  # A count may stand apart from its words.
            text = view.line(n, 2)[:_MAX_LABEL]
        said = read_stock(text)
        if not (said or words.BUY.match(text.lower())) or view.is_hidden(node):
            continue
        if not view.owns(node):
            continue
        if said in (None, "InStock"):
            if not _is_disabled(view, node):
                yield "InStock"
            continue
        named = " ".join(map(names_of, islice(view.branch(node), 3)))
        # Themes keep a "Sold out" badge in every page, and hide it with a style sheet.
        is_idle = "badge" in named and (is_stated or _can_order(view))
        is_partial = _PARTIAL.search(named) or nearby.count(text) > 2 or _is_a_service(view, n)
        if said and not (is_idle or is_partial):
            yield said


def _is_a_service(view: View, index: int) -> bool:
    """Whether what is "not available" is the delivery or a feature, by the words or their label."""
    text = view.pieces[index].lower()
    before = view.pieces[index - 1].lower() if index > view.at + 1 else ""
    label, colon, _ = (before if before.endswith(":") and ":" not in text else text).partition(":")
    return bool(
        _SERVICE.match(text) or (colon and not (_STOCK_LABEL.search(label) or read_stock(label)))
    )


def _buy_buttons(view: View) -> Iterator[LexborNode]:
    controls = view.page.select(_CONTROLS)
    named = (
        node
        for node in controls
        if _BUTTON_NAME.search(f"{names_of(node)} {attribute(node, 'name')}")
        or words.BUY.match(
            (node.text(strip=True) or attribute(node, "value") or attribute(node, "alt")).lower()
        )
    )
    return (
        node for node in islice(named, _MAX_BUTTONS) if view.owns(node) and not view.is_hidden(node)
    )


def _is_disabled(view: View, node: LexborNode) -> bool:
    return any(
        "disabled" in element.attrs or attribute(element, "aria-disabled") == "true"
        for element in islice(view.branch(node), 3)
    )

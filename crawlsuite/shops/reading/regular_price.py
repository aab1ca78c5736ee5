"""The price before a discount."""

import re
from collections.abc import Sequence
from itertools import islice

from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.price import Sum
from crawlsuite.shops.reading.view import View, names_of

_PERCENT = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d{1,2})?\s?%")
_SAVING = re.compile(
    r"\bsav[ei]|\boff\b|spar|[eé]conom|réduction|rabatt|ahorr|poupe|скидк|эконом|выгод|省"
    r"|[-−] ?\W?\d"
)
_MAX_DISCOUNT = 20  # Times.
_NEAR = 8  # Pieces of text.


def regular_price(
    view: View, sums: list[Sum], price: Sum, claims: Sequence[Claim]
) -> tuple[float | None, str]:
    """The crossed-out price and its source."""
    if not price.value:
        return None, ""
    higher = _higher_neighbours(view, sums, price)
    struck = (one for one in higher if one.is_old)
    reduced = (one for one in higher if _was_reduced(view, one, price, sums))
    if found := next(struck, None) or next(reduced, None):
        return found.value, "shown on the page"
    for claim in claims:
        for offer in (claim, *claim.variants):
            if offer.price == price.value and (offer.regular_price or 0) > price.value:
                return offer.regular_price, f"{claim.source} regular price"
    return None, ""


def _higher_neighbours(view: View, sums: list[Sum], price: Sum) -> list[Sum]:
    """The nearest first. The price may be shown more than once, or only be in markup."""
    own = [one for one in sums if not one.in_card]
    places = [one for one in own if one.value == price.value] or [Sum(index=view.at)]

    def gap(one: Sum) -> int:
        return min(map(one.gap, places))

    higher = (one for one in own if 1 < one.ratio(price) < _MAX_DISCOUNT and gap(one) <= _NEAR)
    same_terms = (one for one in higher if one.is_net <= price.is_net)
    return sorted(same_terms, key=lambda one: (one.is_aside, gap(one)))


def _was_reduced(view: View, high: Sum, price: Sum, sums: list[Sum]) -> bool:
    """A style sheet may do the striking out. The page then tells the saving, or names the sum."""
    index = high.index or 0
    if view.is_hidden(view.nodes[index]):
        return False
    saving = round((high.value or 0) - (price.value or 0), 2)
    asides = (one for one in sums if one.is_aside and one.gap(price) <= _NEAR)
    if any(one.value == saving and _is_a_saving(view, one) for one in asides):
        return True
    if high.is_aside:
        return False
    percents = _PERCENT.findall(view.line(max(0, index - 3), 9))
    if any(abs(int(told) - 100 * (1 - price.ratio(high))) < 1 for told in percents):
        return True
    names = " ".join(map(names_of, islice(view.branch(view.nodes[index]), 2)))
    label = view.line(max(0, index - 1), 2).lower()
    return high.gap(price) <= 4 and bool(words.REGULAR.search(f"{names} {label}"))


def _is_a_saving(view: View, one: Sum) -> bool:
    """A price, its shipping and their total add up in the same way."""
    return bool(_SAVING.search(view.line(max(0, (one.index or 0) - 1), 2).lower()))

"""The current price: each sum on the page is weighed, and markup is one of the witnesses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crawlsuite.extract.currencies import meanings
from crawlsuite.extract.quantities import read_quantity
from crawlsuite.shops.page import SHOWN_ONLY, PriceTag
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import View

_ON_REQUEST = re.compile(
    r"по запросу|цен\w уточн|on request|call for price|auf anfrage|sur demande"
)
_CREDIBLE = 0.0
_OVERRULES_MARKUP = 2.5
_CLEAR_LEAD = 0.15
_MAX_TAX = 1.35
_NEAR = 8  # Pieces of text.


@dataclass(slots=True)
class Sum:
    value: float | None = None
    currency: str | None = None
    per: str = ""  # What it buys: "/100 г".
    score: float = 0
    source: str = SHOWN_ONLY
    index: int | None = None  # The piece of text that shows it.
    is_old: bool = False
    in_card: bool = False
    is_aside: bool = False  # Shipping, a saving, an instalment.
    sign: str = ""  # As shown: "$".
    is_net: bool = False  # It is said to be before tax.
    is_undercut: bool = False  # A lower sum stands beside it.

    def gap(self, other: "Sum") -> int:
        """How many pieces of text apart they are."""
        return abs((self.index or 0) - (other.index or 0))

    def ratio(self, other: "Sum") -> float:
        return (self.value or 0) / (other.value or 1)


def choose_price(view: View, sums: list[Sum], claims: Sequence[Claim], tracked: set[float]) -> Sum:
    _settle(view, sums, claims)
    ranked = _ranked(sums, claims, tracked)
    best = ranked[0] if ranked and ranked[0].score > _CREDIBLE else None
    if best and best.source != SHOWN_ONLY:
        return best
    stated = next((claim for claim in claims if claim.price), None)
    denied = {
        one.value
        for one in sums
        if not one.in_card and (one.is_old or (one.is_net and one.is_aside))
    }
    if stated and not (best and (best.score > _OVERRULES_MARKUP or stated.price in denied)):
        return Sum(stated.price, source=f"{stated.source} price")
    if not best or any(n < (best.index or 0) for n in on_request(view)):
        return Sum()
    rival = next((one for one in ranked if one.value != best.value), None)
    is_tie = rival and best.score - rival.score < _CLEAR_LEAD
    # If even a lower sum beside it is struck out, neither is what a buyer pays.
    is_stale = any(
        one.is_old and one.gap(best) == 1 and one.ratio(best) < 1 and not one.is_aside
        for one in sums
    )
    return Sum() if is_tie or is_stale else best


def _ranked(sums: list[Sum], claims: Sequence[Claim], tracked: set[float]) -> list[Sum]:
    """The current sums, with the word of markup, trackers and neighbours added to their scores."""
    old = [one for one in sums if one.is_old and not one.in_card]
    current = [one for one in sums if not one.is_old and not (one.is_net and one.is_aside)]
    values = [one.value for one in current if not one.in_card]
    first = next((one for one in _candidates(sums) if one.currency and one.score > _CREDIBLE), None)
    for one in current:
        backers = [claim.source for claim in claims if _offers(claim, one)]
        one.score += min(4.5, 3.5 * len(backers)) + (one.value in tracked)
        # A template may repeat the struck-out price in markup, or for screen readers.
        is_echo = any(it.value == one.value and (backers or it.gap(one) <= _NEAR) for it in old)
        is_converted = bool(first and one.currency and one.currency != first.currency)
        one.score -= 2 * is_echo + 1.5 * is_converted
        one.score += 0.4 * min(2, values.count(one.value) - 1) - one.is_undercut
        if backers:
            one.source = f"{backers[0]} price, shown on the page"
    own = (one for one in current if not one.in_card or one.source != SHOWN_ONLY)
    return sorted(own, key=lambda one: -one.score)


def price_tags(view: View, sums: list[Sum], price: Sum) -> list[PriceTag]:
    """Every sum that could be the price, the likeliest first."""
    tags = (
        PriceTag(one.value, one.currency, view.place(one.index))
        for one in sorted(_candidates(sums), key=lambda one: (one is not price, -one.score))
        if one.value and one.index is not None
    )
    return list(dict.fromkeys(tags))


def is_sure(price: Sum, sums: list[Sum]) -> bool:
    """Markup states the price and the page agrees, or the page has no other to offer."""
    credible = {one.value for one in _candidates(sums) if one.score > _CREDIBLE}
    is_backed = price.source != SHOWN_ONLY and price.index is not None
    return bool(price.value) and (is_backed or credible <= {price.value})


def _candidates(sums: list[Sum]) -> list[Sum]:
    return [one for one in sums if not (one.is_old or one.in_card or one.is_aside)]


def on_request(view: View) -> Iterator[int]:
    """The pieces that say that this product's price must be asked for."""
    for n in view.around(0, 40):
        piece = view.pieces[n]
        if len(piece) < 30 and _ON_REQUEST.search(piece.lower()) and view.owns(view.nodes[n]):
            yield n


def _settle(view: View, sums: list[Sum], claims: Sequence[Claim]) -> None:
    """Sets aside the sums that their neighbours or the markup show to be something else."""
    excluded = {value for claim in claims for value in claim.excluded}
    taxed = [one for one in _candidates(sums) if not one.is_net]
    for one in sums:
        if one.value in excluded or _has_gross(one, taxed) or _is_rate(view, one, taxed):
            one.is_aside, one.score = True, one.score - 5
    current = _candidates(sums)
    for high in current:
        high.is_undercut = any(_undercuts(view, low, high) for low in current)


def _has_gross(one: Sum, taxed: list[Sum]) -> bool:
    """A wholesaler may show no other price than the one before tax."""
    near = (other for other in taxed if other.gap(one) <= _NEAR)
    return one.is_net and any(1 < other.ratio(one) <= _MAX_TAX for other in near)


def _is_rate(view: View, one: Sum, others: list[Sum]) -> bool:
    """Whether it is the price by weight of a pack that has a price of its own."""
    if not (one.per and read_quantity(one.per) and read_quantity(view.name or "")):
        return False
    return any(not it.per and it.value != one.value and it.gap(one) <= 3 for it in others)


def _undercuts(view: View, low: Sum, high: Sum) -> bool:
    """Of two sums side by side that look alike, the higher is the price before a discount."""
    if low.gap(high) > 3 or not 0.3 < low.ratio(high) < 1 or low.sign != high.sign:
        return False
    first, last = sorted((low.index or 0, high.index or 0))
    return all(len(text) < 20 for text in view.pieces[first + 1 : last])


def _offers(claim: Claim, one: Sum) -> bool:
    """Whether the claim has this sum, in a currency that its sign can stand for."""
    possible = meanings(one.sign)
    return any(
        offer.price == one.value
        and (not possible or not offer.currency or offer.currency in possible)
        for offer in (claim, *claim.variants, *claim.offers)
    )

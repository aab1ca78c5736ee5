"""The current price: each sum on the page is weighed, and markup is one of the witnesses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from crawlsuite.extract.currencies import meanings
from crawlsuite.extract.quantities import read_quantity
from crawlsuite.shops.page import PriceTag
from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import View, names_of

_ON_REQUEST = re.compile(
    r"по запросу|цен\w уточн|on request|call for price|auf anfrage|sur demande"
)
_CREDIBLE = 0.0
_OVERRULES_MARKUP = 2.5
_CLEAR_LEAD = 0.02
_PERCENT = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d{1,2})?\s?%")
_MAX_DISCOUNT = 20  # Times.
_MAX_TAX = 1.35
_NEAR = 8  # Pieces of text.


@dataclass(slots=True)
class Sum:
    value: float | None = None
    currency: str | None = None
    per: str = ""  # What it buys: "/100 г".
    score: float = 0
    source: str = "shown on the page"
    index: int | None = None  # The piece of text that shows it.
    is_old: bool = False
    in_card: bool = False
    is_aside: bool = False  # Shipping, a saving, an instalment.
    sign: str = ""  # As shown: "$".
    is_net: bool = False  # It is said to be before tax.
    is_undercut: bool = False  # A lower sum stands beside it.


def choose_price(view: View, sums: list[Sum], claims: Sequence[Claim], tracked: set[float]) -> Sum:
    _settle(view, sums, claims)
    ranked = _ranked(sums, claims, tracked)
    best = ranked[0] if ranked and ranked[0].score > _CREDIBLE else None
    if best and best.source != Sum().source:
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
        one.is_old and _gap(one, best) == 1 and _ratio(one, best) < 1 and not one.is_aside
        for one in sums
    )
    return Sum() if is_tie or is_stale else best


def _ranked(sums: list[Sum], claims: Sequence[Claim], tracked: set[float]) -> list[Sum]:
    """The current sums, with the word of markup, trackers and neighbours added to their scores."""
    old = {one.value for one in sums if one.is_old and not one.in_card}
    current = [one for one in sums if not one.is_old and not (one.is_net and one.is_aside)]
    values = [one.value for one in current if not one.in_card]
    for one in current:
        backers = [claim.source for claim in claims if _offers(claim, one)]
        # A template may repeat the struck-out price in markup, or for screen readers.
        one.score += min(4.5, 3.5 * len(backers)) + (one.value in tracked) - 2 * (one.value in old)
        one.score += 0.4 * min(2, values.count(one.value) - 1) - one.is_undercut
        if backers:
            one.source = f"{backers[0]} price, shown on the page"
    own = (one for one in current if not one.in_card or one.source != Sum().source)
    return sorted(own, key=lambda one: -one.score)


def regular_price(
    view: View, sums: list[Sum], price: Sum, claims: Sequence[Claim]
) -> tuple[float | None, str]:
    """The crossed-out price and its source."""
    shown = [one for one in sums if one.value == price.value and not one.in_card] or [
        Sum(index=view.at)
    ]
    higher = [
        (one.is_aside, gap, one)
        for one in sums
        if not one.in_card
        and 1 < _ratio(one, price) < _MAX_DISCOUNT
        and not one.is_net
        and (gap := min(_gap(one, tag) for tag in shown)) <= _NEAR
        and one.index is not None
        and not (view.is_hidden(view.nodes[one.index]) and not one.is_old)
    ]
    beside = [one for *_, one in sorted(higher, key=lambda found: found[:2])]
    struck = next((one for one in beside if one.is_old), None)
    # A style sheet may do the striking out. Then the page calls it regular, or tells the saving.
    plain = next(
        (one for one in beside if not one.is_aside and _was_reduced(view, one, price)), None
    )
    if found := struck or plain:
        return found.value, "shown on the page"
    for claim in claims:
        for offer in (claim, *claim.variants):
            if (
                price.value
                and offer.price == price.value
                and (offer.regular_price or 0) > price.value
            ):
                return offer.regular_price, f"{claim.source} regular price"
    return None, ""


def _was_reduced(view: View, high: Sum, price: Sum) -> bool:
    index = high.index or 0
    around = view.lower[
        view.starts[max(0, index - 3)] : view.starts[min(len(view.pieces), index + 6)]
    ]
    percent = 100 - 100 * _ratio(price, high)
    is_told = any(abs(int(saved) - percent) < 1 for saved in _PERCENT.findall(around))
    names = " ".join(map(names_of, islice(view.branch(view.nodes[index]), 2)))
    label = view.lower[view.starts[max(0, index - 1)] : view.starts[index + 1]]
    return is_told or (_gap(high, price) <= 4 and bool(words.REGULAR.search(f"{names} {label}")))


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
    is_backed = price.source != Sum().source and price.index is not None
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
        # A wholesaler may show no other price than the one before tax.
        has_gross = one.is_net and any(
            1 < _ratio(other, one) <= _MAX_TAX and _gap(other, one) <= _NEAR for other in taxed
        )
        # A pack has a price of its own beside the one for a kilo.
        is_rate = bool(
            one.per and read_quantity(one.per) and read_quantity(view.name or "")
        ) and any(
            not other.per and other.value != one.value and _gap(other, one) <= 3 for other in taxed
        )
        if has_gross or is_rate or one.value in excluded:
            one.is_aside, one.score = True, one.score - 5
    current = _candidates(sums)
    for high in current:
        high.is_undercut = any(_undercuts(view, low, high) for low in current)


def _undercuts(view: View, low: Sum, high: Sum) -> bool:
    """Of two sums side by side that look alike, the higher is the price before a discount."""
    if _gap(low, high) > 3 or not 0.3 < _ratio(low, high) < 1 or low.sign != high.sign:
        return False
    first, last = sorted((low.index or 0, high.index or 0))
    return all(len(text) < 20 for text in view.pieces[first + 1 : last])


def _gap(one: Sum, other: Sum) -> int:
    return abs((one.index or 0) - (other.index or 0))


def _ratio(one: Sum, other: Sum) -> float:
    return (one.value or 0) / (other.value or 1)


def _offers(claim: Claim, one: Sum) -> bool:
    """Whether the claim has this sum, in a currency that its sign can stand for."""
    possible = meanings(one.sign)
    return any(
        offer.price == one.value
        and (not possible or not offer.currency or offer.currency in possible)
        for offer in (claim, *claim.variants, *claim.offers)
    )

"""The current price: each sum on the page is weighed, and markup is one of the witnesses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from crawlsuite.extract.currencies import SIGN, read_currency
from crawlsuite.extract.markup import attribute
from crawlsuite.extract.numbers import NUMBER, to_number
from crawlsuite.shops.page import PriceTag
from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import View, names_of

# Cents may be in an element of their own, before or after the sign.
_SUM = re.compile(
    rf"(?=\d)(?P<number>{NUMBER})"
    r"(?:(?:\n?[.,]\n|\n[.,]?|\n?€\n?)(?P<cents>\d\d)(?![\d%.,]| \d| [^\W\d]{4})|[.,][-–])?"
)
_SIGN_BEFORE = re.compile(rf"(?<![^\W\d_])(?:{SIGN})\.?\s?$", re.IGNORECASE)
_SIGN_AFTER = re.compile(rf"\s?(?:{SIGN})(?![^\W\d_]|\s?\d+[.,]\d|\d)\.?", re.IGNORECASE)
_PER = re.compile(r"\s?(?:/|за\s|per\s)\s?[^\n]{1,20}")
_ON_REQUEST = re.compile(
    r"по запросу|цен\w уточн|on request|call for price|auf anfrage|sur demande"
)
_BEFORE, _AFTER = 30, 400  # Pieces of text around the title.
_MAX_LINE = 90  # Characters. A sum in a longer piece is part of a sentence.
_MAX_SUMS = 25
_PLAIN = 2.5
_CREDIBLE = 0.0
_OVERRULES_MARKUP = 2.5
_CLEAR_LEAD = 0.02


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


def shown_sums(view: View, claimed: set[float]) -> list[Sum]:
    """The sums near the title, scored on how they are shown."""
    found: list[Sum] = []
    enough = _MAX_SUMS
    for one in _sums(view, view.around(0, _AFTER), claimed):
        found.append(one)
        if one.score > _PLAIN and not one.is_old and (one.value in claimed or not claimed):
            enough = min(enough, len(found) + 5)  # Only its neighbours could still change that.
        if len(found) >= enough:
            break
    return found + list(islice(_sums(view, view.around(_BEFORE, 0), claimed), _MAX_SUMS))


def choose_price(view: View, sums: list[Sum], claims: Sequence[Claim], tracked: set[float]) -> Sum:
    old = {one.value for one in sums if one.is_old and not one.in_card}
    current = [one for one in sums if not one.is_old]
    values = [one.value for one in current if not one.in_card]
    for one in current:
        backers = [claim.source for claim in claims if _offers(claim, one.value)]
        # A template may repeat the struck-out price in markup, or for screen readers.
        one.score += min(4.5, 3.5 * len(backers)) + (one.value in tracked) - 2 * (one.value in old)
        one.score += 0.4 * min(2, values.count(one.value) - 1)
        one.score -= any(_undercuts(other, one) for other in current)
        if backers:
            one.source = f"{backers[0]} price, shown on the page"
    ranked = sorted(
        (one for one in current if not one.in_card or one.source != Sum().source),
        key=lambda one: -one.score,
    )
    best = ranked[0] if ranked and ranked[0].score > _CREDIBLE else None
    stated = next((claim for claim in claims if claim.price), None)
    if best and best.source != Sum().source:
        return best
    if stated and not (best and (best.score > _OVERRULES_MARKUP or stated.price in old)):
        return Sum(stated.price, source=f"{stated.source} price")
    if not best or any(n < (best.index or 0) for n in on_request(view)):
        return Sum()
    rival = next((one for one in ranked if one.value != best.value), None)
    return Sum() if rival and best.score - rival.score < _CLEAR_LEAD else best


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


def _undercuts(low: Sum, high: Sum) -> bool:
    """Of two sums side by side that look alike, the higher is the price before a discount."""
    return (
        abs((low.index or 0) - (high.index or 0)) <= 3
        and 0.3 < (low.value or 0) / (high.value or 1) < 1
        and not (low.in_card or low.is_aside)
    )


def _offers(claim: Claim, value: float | None) -> bool:
    return any(offer.price == value for offer in (claim, *claim.variants))


def _sums(view: View, pieces: range, claimed: set[float]) -> Iterator[Sum]:
    text = view.text
    end = view.starts[pieces.start]
    while match := _SUM.search(text, end, view.starts[pieces.stop]):
        index = view.piece_at(match.start())
        if len(view.pieces[index]) > _MAX_LINE:
            end = view.starts[index + 1]
            continue
        value, end = to_number(match["number"]), match.end()
        if match["cents"] and value.is_integer() and _is_split(view, index, match[0]):
            value = round(value + int(match["cents"]) / 100, 2)
        elif match["cents"]:
            end = match.end("number")
        start = match.start()
        before = _SIGN_BEFORE.search(text, max(0, start - 5), start)
        after = _SIGN_AFTER.match(text, end)
        if before and before[0].endswith("\n") and view.pieces[index - 1] != before[0].strip():
            before = None  # That sign ends another sum.
        sign = (before[0] if before else after[0] if after else "") or "€" * ("€" in match[0])
        per = _PER.match(text, after.end() if after else end)
        alone = view.pieces[index] == match["number"]
        if not value or not (sign or alone or value in claimed):
            continue
        found = Sum(
            value, read_currency(sign), per[0] if per else "", index=index, sign=sign.strip()
        )
        lead = text[max(0, start - 28) : before.start() if before else start].lower()
        tail = text[after.end() if after else end : end + 30].lower().partition("\n")[0]
        if _weigh(view, found, index, bool(sign), value in claimed, lead):
            aside = words.ASIDE_BEFORE.search(lead) or words.ASIDE_AFTER.match(tail or found.per)
            found.score -= 5 * bool(aside)
            found.is_aside |= bool(aside)
            yield found


@lru_cache(maxsize=4096)
def _kinds(names: str) -> frozenset[re.Pattern[str]]:
    """Which kinds of class these are. A shop's pages repeat the same few."""
    kinds = (words.PRICE_CLASS, words.CURRENT_CLASS, words.OLD_CLASS, words.ASIDE_CLASS)
    return frozenset(kind for kind in kinds if kind.search(names))


def _is_split(view: View, index: int, text: str) -> bool:
    """Whether two digits in the next element are cents, rather than a number of their own."""
    if re.search(r"[.,€]\n?\d\d$", text):
        return True
    whole, cents = view.nodes[index].parent, view.nodes[index + 1].parent
    if not (whole and cents):
        return False
    named = re.search("cent|decimal|fraction", names_of(cents))
    return cents.tag in ("sup", "small") or bool(named)


def _weigh(view: View, found: Sum, index: int, signed: bool, claimed: bool, lead: str) -> bool:
    """Scores a number by its surroundings. False if it is no sum of money."""
    node = view.nodes[index]
    nearby = list(islice(view.branch(node), 4))
    names = [names_of(element) for element in nearby]
    kinds = frozenset().union(*map(_kinds, names[:3]))
    priced = words.PRICE_CLASS in kinds
    stated = next(filter(None, (attribute(one, "data-currency") for one in nearby)), "")
    if not (signed or priced or stated or (claimed and view.distance(index) < 3)):
        return False
    found.currency = read_currency(stated) or found.currency
    found.in_card = not view.owns(node)
    found.is_old = (
        any(element.tag in ("s", "del", "strike") for element in nearby)
        or words.OLD_CLASS in kinds
        or bool(words.OLD_BEFORE.search(lead))
    )
    found.is_aside = words.ASIDE_CLASS in kinds
    found.score = (
        2 * bool(signed or stated)
        + (2 if priced else 1.3 * any(words.PRICE_CLASS in _kinds(name) for name in names[3:]))
        + 0.8 * (words.CURRENT_CLASS in kinds)
        + 1
        - 0.55 * view.distance(index)
        - 1.0 * (len(view.pieces[index]) > 25)
        - 2.5 * found.is_aside
        - 1.5 * (not found.in_card and view.is_hidden(node))
        - 4 * found.in_card
    )
    return True

"""The sums of money that a page shows, each weighed by its surroundings."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from crawlsuite.extract.currencies import DECIMALS, SIGN, VAGUE_SIGN, read_currency
from crawlsuite.extract.markup import attribute
from crawlsuite.extract.numbers import NUMBER, to_number
from crawlsuite.shops.reading import words
from crawlsuite.shops.reading.price import Sum
from crawlsuite.shops.reading.view import View, hooks_of, names_of

# Cents may be in an element of their own, before or after the sign.
_SUM = re.compile(
    rf"(?=\d)(?P<number>{NUMBER})"
    r"(?:(?:\n?[.,]\n|\n[.,]?|\n?€\n?)(?P<cents>\d\d)(?![\d%.,]| \d| [^\W\d]{4})|[.,][-–—])?"
)
_SIGN_BEFORE = re.compile(rf"(?:(?<![^\W\d_]){SIGN}|(?<![^\n])(?P<vague>{VAGUE_SIGN}))\.?\s?$")
# A sign in an element of its own, with a sum after it, is that sum's.
_SIGN_AFTER = re.compile(
    rf"(?:(?P<apart>\n)| )?(?:{SIGN}|(?P<vague>{VAGUE_SIGN})(?=\.?(?:\n|$)))"
    r"(?![a-zA-Zа-яА-Я\d]|(?(apart)\s| )\d+[.,]\d)\.?"
)
_IN_WORD = re.compile(r"(?<=[A-Za-z])")
_RANGE = re.compile(rf"\s?[-–—]\s?{NUMBER}")
_PER = re.compile(r"\s?(?:/|за\s|per\s)\s?[^\n]{1,20}")
_BEFORE, _AFTER = 30, 400  # Pieces of text around the title.
_MAX_LINE = 90  # Characters. A sum in a longer piece is part of a sentence.
_MAX_SUMS = 25
_LEAD = 40  # Characters before a sum that may say what it is.
_PLAIN = 2.5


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


def _sums(view: View, pieces: range, claimed: set[float]) -> Iterator[Sum]:
    text = view.text
    end = view.starts[pieces.start]
    last: Sum | None = None
    last_stop, lead = 0, ""
    while match := _SUM.search(text, end, view.starts[pieces.stop]):
        start = match.start()
        index = view.piece_at(start)
        if len(view.pieces[index]) > _MAX_LINE or view.repeats_title(index):
            end = view.starts[index + 1]
            continue
        has_cents = (
            bool(match["cents"])
            and to_number(match["number"]).is_integer()
            and _is_split(view, index, match[0])
        )
        end = match.end("number") if match["cents"] and not has_cents else match.end()
        before = _SIGN_BEFORE.search(text, max(0, start - 6), start)
        after = _SIGN_AFTER.match(text, end)
        if before and before[0].endswith("\n") and view.pieces[index - 1] != before[0].strip():
            before = None  # That sign ends another sum.
        if not before and _IN_WORD.match(text, start):
            continue
        upper = _RANGE.match(text, end)  # Only its upper end may carry the sign.
        mark = before or after or (upper and _SIGN_AFTER.match(text, upper.end()))
        sign = mark[0].strip() if mark else "€" * ("€" in match[0])
        # "$20 CAD" is told by its code.
        currency = read_currency(sign) or (read_currency(after[0]) if after else None)
        is_vague = bool(mark and mark["vague"])
        if is_vague:
            currency = read_currency(f"{sign}1")
        value = to_number(match["number"], DECIMALS.get(currency or "", 2))
        value = round(value + int(match["cents"]) / 100, 2) if has_cents else value
        if not value or not (sign or view.pieces[index] == match["number"] or value in claimed):
            continue
        opening, stop = before.start() if before else start, after.end() if after else end
        per = _PER.match(text, stop)
        found = Sum(value, currency, per[0] if per else "", index=index, sign=sign)
        if _weigh(view, found, index, bool(sign) and not is_vague, value in claimed):
            # A sum is often written twice, once for screen readers, under one label.
            if not (
                last
                and last.value == value
                and index - (last.index or 0) <= 2
                and not text[last_stop:opening].strip()
            ):
                lead = text[max(0, start - _LEAD) : opening]
                if view.name:  # The "basket" in a product's name says nothing of the sum under it.
                    lead = lead.rpartition(f"{view.name[-_LEAD // 2 :]}\n")[2]
            last, last_stop = found, stop
            _weigh_words(found, lead.lower(), text[stop : stop + 30].lower())
            yield found


def _weigh_words(found: Sum, lead: str, following: str) -> None:
    """What the words before and after a sum say of it."""
    tail = following.partition("\n")[0]
    is_aside = bool(
        words.ASIDE_BEFORE.search(lead) or words.ASIDE_AFTER.match(tail or found.per.lower())
    )
    found.is_aside |= is_aside
    found.is_old |= bool(words.OLD_BEFORE.search(lead))
    found.is_net |= bool(words.NET_BEFORE.search(lead) or words.NET_AFTER.match(following))
    found.score += 2 * bool(words.CURRENT_BEFORE.search(lead)) - 5 * is_aside


@lru_cache(maxsize=4096)
def _kinds(names: str) -> frozenset[re.Pattern[str]]:
    """Which kinds of class these are. A shop's pages repeat the same few."""
    kinds = (
        words.PRICE_CLASS,
        words.CURRENT_CLASS,
        words.OLD_CLASS,
        words.ASIDE_CLASS,
        words.NET_CLASS,
        words.MINOR_CLASS,
    )
    return frozenset(kind for kind in kinds if kind.search(names))


def _is_split(view: View, index: int, text: str) -> bool:
    """Whether two digits in the next element are cents, rather than a number of their own."""
    if re.search(r"[.,€]\n?\d\d$", text):
        return True
    whole, cents = view.nodes[index].parent, view.nodes[index + 1].parent
    if not (whole and cents):
        return False
    named = words.CENTS_CLASS.search(names_of(cents))
    return cents.tag in ("sup", "small") or bool(named)


def _weigh(view: View, found: Sum, index: int, signed: bool, claimed: bool) -> bool:
    """Scores a number by its surroundings. False if it is no sum of money."""
    node = view.nodes[index]
    nearby = list(islice(view.branch(node), 4))
    names = [f"{names_of(element)} {hooks_of(element)}".strip() for element in nearby]
    kinds = frozenset().union(*map(_kinds, names[:3]))
    priced = words.PRICE_CLASS in kinds
    stated = next(filter(None, (attribute(one, "data-currency") for one in nearby)), "")
    if not (signed or priced or stated or (claimed and view.distance(index) < 3)):
        return False
    found.currency = read_currency(stated) or found.currency
    found.in_card = not view.owns(node)
    found.is_old = (
        any(element.tag in ("s", "del", "strike") for element in nearby) or words.OLD_CLASS in kinds
    )
    found.is_aside = words.ASIDE_CLASS in kinds
    found.is_net = words.NET_CLASS in kinds
    found.score = (
        2 * bool(signed or stated)
        + (2 if priced else 1.3 * any(words.PRICE_CLASS in _kinds(name) for name in names[3:]))
        + 0.8 * (words.CURRENT_CLASS in kinds)
        + 0.7 * any(element.tag in ("h2", "h3", "big") for element in nearby[:2])
        - 1.2 * (words.MINOR_CLASS in kinds)
        + 1
        - 0.55 * view.distance(index)
        - 1.0 * (len(view.pieces[index]) > 25)
        - 2.5 * found.is_aside
        - 1.5 * (not found.in_card and view.is_hidden(node))
        - 4 * found.in_card
    )
    return True

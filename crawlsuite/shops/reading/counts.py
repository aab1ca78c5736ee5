"""How many products a listing says it has, on all its pages."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.json_values import Thing, objects
from crawlsuite.shops.reading.card_blocks import is_too_deep
from crawlsuite.shops.reading.cards import Listing
from crawlsuite.shops.reading.view import View, names_of

_N = r"(?<![\d.,])(?:\d{1,3}(?:[ .,]\d{3}){1,2}|\d{1,7})(?![.,]?\d)"
_THINGS = (
    r"(?:(?:results?|products?|items?|ergebnis(?:sen?)?|produkt(?:en?|er|y|ów|ů)?|artikeln?|treffer"
    r"|résultats?|produits?|articles?|risultat[io]|prodott[io]|articol[io]|resultados?|productos?"
    r"|artículos?|produtos?|artigos?|itens|resultaten|producten|artikelen|wynik\w{0,3}|produse"
    r"|ürün|termék|tuotetta|товар\w{0,2}|результат\w{0,2})\b|件|[個个]商品|개의? 상품)"
)
_OF = r"(?:of|von|sur|de|di|su|van|av|af|z|ze|din|из|із|з)"
_RANGE = rf"(?P<first>{_N}) ?(?:[-–—]|to|bis|à|a|al|tot|do|по|до) ?(?P<last>{_N})"
_OF_TOTAL = re.compile(
    rf"{_RANGE} (?:{_THINGS} )?\(?{_OF} (?:insgesamt )?(?P<total>{_N})(?!\+| ?(?:reviews|pages))"
)
_LEAD = (
    r"(?:showing(?: all)?|there (?:are|is)|we found|found|total|alle|es gibt|il y a|hay|ci sono"
    r"|er zijn|jest|найдено?|знайдено|всего|[共全]):?"
)
_TOTAL = re.compile(
    rf"(?:{_LEAD} ?)?\(?(?P<total>{_N}) ?{_THINGS}(?:\(s\))?\)?"
    r"(?: (?:found|gefunden|trouvés?|trovati|encontrados?|gevonden|werden angezeigt|affichés))?"
    rf"(?:\.| ?[-–,.] \D{{0,15}}{_RANGE}.*)?"
)
_LABELLED = re.compile(
    rf"(?:{_LEAD} )?(?:товаров|товарів|results|products found): ?(?P<total>{_N})"
)
_SO_FAR = re.compile(
    rf"\D{{0,25}}(?P<last>{_N}) (?:{_THINGS} )?(?:out )?{_OF} (?P<total>{_N}) {_THINGS}\D{{0,15}}"
)
_HINT = re.compile(r"\d")
_MAY_COUNT = re.compile(rf"{_THINGS}|\b{_OF} \d")
_ELSEWHERE = re.compile(r"cart|basket|\bbag|warenkorb|panier|wish|compar|review")
_MAX_LINE = 120


def stated_count(view: View, things: list[Thing], listing: Listing) -> int | None:
    """Two statements that differ leave it unknown."""
    shown = listing.size
    ranged, bare = set(), set()
    for line in _lines(view, listing):
        if match := _OF_TOTAL.search(line):
            first, last, total = (_whole(match[name]) for name in ("first", "last", "total"))
            if first <= last <= total and _is_about(last - first + 1, shown):
                ranged.add(total)
        elif (match := _SO_FAR.fullmatch(line)) and _is_about(_whole(match["last"]), shown):
            ranged.add(_whole(match["total"]))
        elif match := _TOTAL.fullmatch(line) or _LABELLED.fullmatch(line):
            bare.add(_whole(match["total"]))
    if view.page.select("[rel=next]"):  # Then "24 products" may be those of this page.
        bare.discard(shown)
    totals = ranged or bare or _declared(things, shown)
    return min(totals) if len(totals) == 1 and min(totals) >= shown else None


def _declared(things: list[Thing], shown: int) -> set[int]:
    """A count in JSON-LD is plainly the total when it is well above that of the list's members."""
    totals = set()
    for thing in things:
        stated, members = str(thing.get("numberOfItems")), objects(thing.get("itemListElement"))
        if re.fullmatch(r"[0-9]{1,7}", stated) and members:
            totals.add(int(stated) if int(stated) > 1.25 * max(shown, len(members)) else 0)
    return totals


def _lines(view: View, listing: Listing) -> list[str]:
    """The text of each small element that has a number in it, outside controls and the cart."""
    lines, seen = [], set()
    body = view.page.tree.body
    for node in body.traverse(include_text=True, skip_empty=True) if body else ():
        if not (node.is_text_node and _HINT.search(node.text_content or "")):
            continue
        holder = node.parent
        if holder is None or is_too_deep(holder):
            continue
        for _ in range(2):
            if holder is None or holder.mem_id in seen:
                break
            seen.add(holder.mem_id)
            line = " ".join(holder.text(separator=" ").lower().split())
            if len(line) > _MAX_LINE:
                line = " ".join(holder.text(deep=False, separator=" ").lower().split())
            if len(line) <= _MAX_LINE and _MAY_COUNT.search(line):
                if listing.holds(holder) or _is_elsewhere(view, holder):
                    break
                lines.append(line)
            holder = holder.parent
    return lines


def _is_elsewhere(view: View, node: LexborNode) -> bool:
    """Whether it counts the cart, reviews, a filter's option or another category."""
    return any(
        outer.tag in ("a", "button", "label")
        or (outer.tag == "li" and outer.css_first("a, input"))
        or _ELSEWHERE.search(names_of(outer))
        for outer in islice(view.branch(node), 4)
    )


def _is_about(stated: int, shown: int) -> bool:
    return abs(stated - shown) <= max(1, stated // 4)


def _whole(number: str) -> int:
    return int("".join(filter(str.isdigit, number)))

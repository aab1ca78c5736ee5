"""Pack sizes, from a label or from a product's name. When unsure, there is none."""

import re
from dataclasses import dataclass
from math import isclose

from crawlsuite.extract import size_words as words
from crawlsuite.extract.equipment import Scale, is_capacity
from crawlsuite.extract.measures import MEASURE, Term, read_terms
from crawlsuite.extract.units import (
    ANY_UNIT,
    ML_IN_FLUID_OUNCE,
    OUNCE,
    PIECE,
    BaseUnits,
    Unit,
    is_cyrillic,
    read_unit,
)

_MAX_TEXT = 300  # Characters. What follows is a description.
_MAX_MULTIPACK = 48  # A weight beside a higher count may as well be that of the whole box.
_ROUNDING = 0.04  # Between "8 oz" and "225 g".
# A lone "L" is a clothing size, also in "Red / L".
_UNIT_ALONE = re.compile(
    rf"(?:(?:^|[^\d ]/|\D /)(?! ?[lg]$)|(?:^|[€£$] ?|zł ?)/|\b(?:за|per|pro|je|par|por|za) )"
    rf" ?({ANY_UNIT})\.?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: float
    units: str  # In the script of the text that it was read from.
    base_amount: float
    base_units: BaseUnits

    def is_capacity_of(self, *names: str) -> bool:
        """Whether any of these names of one product says that it is not sold by this measure."""
        if self.base_units == "pcs":
            return False
        scale: Scale = "kilograms" if self.base_amount >= 1000 else "grams"
        if self.base_units == "ml" or self.units == OUNCE.latin:  # A mug's ounces are fluid ones.
            scale = "volume"
        return any(is_capacity(name, scale) for name in names)


@dataclass(frozen=True, slots=True)
class _Pack:
    value: float
    unit: Unit
    count: float | None = None  # The 6 of "6 x 330 ml".

    @property
    def total(self) -> float:
        return self.value * (self.count or 1) * self.unit.in_base


def read_quantity(text: str) -> Quantity | None:
    """The weight or volume of the whole pack, else its count."""
    measure = read_measure(text)
    return read_count(text) if measure and measure.is_capacity_of(text) else measure


def read_measure(text: str) -> Quantity | None:
    """The same, but it may be a capacity. That tells goods apart, though it gives no unit price."""
    text = _shortened(text)
    terms = read_terms(text)
    if any(term.is_measure and term.value for term in terms):
        pack = _measured(text, terms)
    elif alone := _UNIT_ALONE.search(text):
        pack = _Pack(1, read_unit(alone[1]) or PIECE)
    else:
        pack = _counted(text, terms)
    return _quantity(pack, is_cyrillic(text)) if pack else None


def read_count(text: str) -> Quantity | None:
    text = _shortened(text)
    pack = _counted(text, read_terms(text))
    return _quantity(pack, is_cyrillic(text)) if pack else None


def _shortened(text: str) -> str:
    return " ".join(text.split())[:_MAX_TEXT]


def _quantity(pack: _Pack, cyrillic: bool) -> Quantity:
    amount, unit = pack.value * (pack.count or 1), pack.unit
    shown, base = round(amount * unit.in_name, 6), round(amount * unit.in_base, 6)
    return Quantity(shown, unit.name(cyrillic), base, unit.base_units)


def without_quantity(text: str) -> str:
    """What a label says besides its size: "Mint" of "Mint 6 x 330 ml"."""
    if not read_quantity(text):
        return text
    rest = MEASURE.sub(lambda match: "\0" if match["unit"] else match[0], text)
    rest = re.sub(r"(?:\d+ ?[xх×*] ?)?\0\.?(?: ?[xх×*] ?\d+)?", " ", rest)
    rest = re.sub(r"\(\W*\)", " ", words.without_pack_counts(rest))
    return " ".join(rest.split()).strip(" ,;:/-–—")


def _measured(text: str, terms: list[Term]) -> _Pack | None:
    packs = [_pack(terms, n) for n, term in enumerate(terms) if term.is_measure and term.value]
    counts: set[float] = {*words.pack_counts(text)}
    counts |= {int(match[1] or match[2]) for match in words.TIMES_APART.finditer(text)}
    pieces = {term.value for term in terms if term.unit is PIECE and term.is_count} - {1}
    multiples = counts | pieces | {pack.count for pack in packs if pack.count}
    whole = max(packs, key=lambda pack: pack.total)
    parts = [pack for pack in packs if not _agree(pack, whole)]
    if parts:  # A second size has to be that of one of the pack's items.
        multiples |= {term.value for term in terms if term.unit and term.is_count}
        is_explained = all(
            any(_agree(_Pack(part.value, part.unit, count), whole) for count in multiples)
            for part in parts
        )
        return whole if is_explained else None
    # Beside millilitres, ounces are fluid ones.
    pack = min(packs, key=lambda pack: (pack.unit.base_units != "ml", not pack.count))
    if pack.count:
        return pack if counts <= {pack.count} else None
    if not multiples:
        return None if words.UNCOUNTED_PACK.search(text) else pack
    count, *others = multiples
    if others or not (count == 1 or _is_of_each(pack, count, text, terms, is_pack=bool(counts))):
        return None
    return _Pack(pack.value, pack.unit, count)


def _is_of_each(pack: _Pack, count: float, text: str, terms: list[Term], *, is_pack: bool) -> bool:
    """A volume is one bottle's. A weight may be the total, as in "Sausages 8 pack 400 g"."""
    measure = next(term for term in terms if term.is_measure and term.value)
    if pack.unit.base_units == "ml" or words.EACH.match(measure.rest):
        return True
    is_counted_after = words.without_pack_counts(measure.rest) != measure.rest
    return is_pack and count <= _MAX_MULTIPACK and (is_counted_after or text[0].isdigit())


def _pack(terms: list[Term], n: int) -> _Pack:
    """The measure at `n`, times the counts that are joined to it: "2 x 6 x 330 ml"."""
    term, count = terms[n], None
    for step in (-1, 1):
        at = n + step
        while 0 <= at < len(terms) and terms[at].is_count:
            if not words.TIMES.fullmatch(terms[max(at, at - step)].gap):
                break
            count, at = (count or 1) * terms[at].value, at + step
    return _Pack(term.value, term.unit or PIECE, count)


def _agree(one: _Pack, other: _Pack) -> bool:
    if one.unit.base_units == other.unit.base_units:
        return isclose(one.total, other.total, rel_tol=_ROUNDING)
    weight, volume = sorted((one, other), key=lambda pack: pack.unit.base_units)
    as_fluid = weight.total / OUNCE.in_base * ML_IN_FLUID_OUNCE
    return weight.unit is OUNCE and isclose(as_fluid, volume.total, rel_tol=_ROUNDING)


def _counted(text: str, terms: list[Term]) -> _Pack | None:
    counted = (n for n, term in enumerate(terms) if term.unit and term.is_count)
    pieces = {_pack(terms, n).total for n in counted}
    packs = words.pack_counts(text)
    if not pieces and (times := words.TIMES_APART.fullmatch(text)):
        packs = {int(times[1])}
    if len(pieces) > 1 or len(packs) > 1 or not (pieces or packs):
        return None
    # "12 count (Pack of 12)" is as often one count said twice.
    return None if pieces == packs != {1} else _Pack(max(pieces or {1}) * max(packs or {1}), PIECE)

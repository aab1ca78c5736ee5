"""Units of pack size: how shops spell them, and how they are stored in each script."""

import re
from dataclasses import dataclass
from typing import Literal

BaseUnits = Literal["g", "ml", "pcs"]


@dataclass(frozen=True, slots=True)
class Unit:
    latin: str
    cyrillic: str
    base_units: BaseUnits
    spellings: str
    in_base: float = 1
    in_name: float = 1  # How many of the stored unit it is.

    def name(self, is_cyrillic: bool) -> str:
        return self.cyrillic if is_cyrillic else self.latin


ML_IN_FLUID_OUNCE = 29.5735295625
_LITRE = r"lit(?:er|re|ro)s?|litr(?:y|a|ów)?"

GRAM = Unit("g", "г", "g", r"г|гр|грамм?(?:а|ов)?|g|grs?|gms?|gram(?:m?e?s?|os?|y|ów)")
OUNCE = Unit("oz", "oz", "g", r"oz|ounces?|onzas?", 28.349523125)
POUND = Unit("lb", "lb", "g", r"lbs?|pounds?|libras?", 453.59237)
PIECE = Unit(
    "pcs",
    "шт",
    "pcs",
    r"шт|штук[аиу]?|уп|упак|упаков(?:к[аиу]|ок)|pcs?|pieces?|ct|count|st(?:ück|k|\.)|pièces?"
    r"|uds?|unidad(?:es)?|piezas?|szt|sztuk[ai]?",
)
# A weight beside a count of these is that of them all.
PORTION = Unit(
    "pcs",
    "шт",
    "pcs",
    r"пак|пакет(?:ик)?(?:а|ов)?|пир|пирамид(?:к[аиу]|ок)|саше|капсул[аы]?|стик(?:а|ов)?"
    r"|таблет(?:к[аи]|ок)|(?:tea ?)?bags?|sachets?|pyramids?|capsules|tablets|pods|(?:tee)?beutel"
    r"|kapseln|tabletten|gélules|comprimés|bolsitas|cápsulas|sobres|toreb(?:ki|ek)"
    r"|saszet(?:ki|ek)|kapsuł(?:ki|ek)|tablet(?:ki|ek)",
)
UNITS = (
    GRAM,
    Unit("kg", "кг", "g", r"кг|килограмм?(?:а|ов)?|kgs?|kilo(?:gram(?:m?e?|o|y|ów))?s?", 1000),
    Unit("ml", "мл", "ml", rf"мл|миллилитр(?:а|ов)?|ml|mill?i(?:{_LITRE})"),
    Unit("l", "л", "ml", rf"л|литр(?:а|ов)?|l|ltrs?|{_LITRE}", 1000),
    Unit("ml", "мл", "ml", r"cl", 10, 10),
    Unit("ml", "мл", "ml", r"(?:fl\.?|fluid) ?(?:oz|ounces?)", *[ML_IN_FLUID_OUNCE] * 2),
    OUNCE,
    POUND,
    PIECE,
    PORTION,
)
ANY_UNIT = "|".join(unit.spellings for unit in UNITS)

_SPELLINGS = [(re.compile(unit.spellings, re.IGNORECASE), unit) for unit in UNITS]
_BY_NAME = {name: unit for unit in UNITS for name in (unit.latin, unit.cyrillic)}
_CYRILLIC = re.compile(r"[а-яё]{2}|\d ?[гл]\b", re.IGNORECASE)


def read_unit(word: str) -> Unit | None:
    return next((unit for spelling, unit in _SPELLINGS if spelling.fullmatch(word)), None)


def is_cyrillic(*texts: str | None) -> bool:
    """One letter is not enough: it may be the "х" of "6х330 ml"."""
    return any(text in ("г", "л") or _CYRILLIC.search(text[:300]) for text in texts if text)


def spelt(units: str, *, cyrillic: bool) -> str:
    """A stored unit in this script. One that a person made up stays as it is."""
    return _BY_NAME[units].name(cyrillic) if units in _BY_NAME else units


def in_latin(units: str | None) -> str | None:
    """For comparing stored units, since `g` and `г` are one."""
    return units and spelt(units, cyrillic=False)

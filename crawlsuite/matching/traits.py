"""What a name states outright, such as a colour or a capacity, and where two names disagree."""

import re
from collections import defaultdict
from itertools import pairwise, product

from crawlsuite.matching.sounds import LABEL, stem
from crawlsuite.matching.text import Term, normalise
from crawlsuite.matching.vocabulary import (
    CHOICES,
    COLOURS,
    IMITATIONS,
    LACKING,
    NEGATIONS,
    SECOND_HAND,
    WEARERS,
    WITHOUT,
)

Traits = dict[str, dict[object, str]]  # For each trait, its values and how the name writes them.

UNSTATED = "not stated"
OPENING = 3  # Words.
SHORTEST_DENIED = 5  # Letters. A "unit" is no denial of "it".
SMALLEST_SCREEN = 10  # Inches. One of 13.3 is sold as a 13 too.

# A trait, its units, and what one of them is worth.
_SCALES = (
    ("capacity", "gb go гб", 1),
    ("capacity", "tb тб", 1000),
    ("power", "w watt watts вт", 1),
    ("voltage", "v volt volts", 1),
    ("battery", "mah мач", 1),
    ("battery", "ah", 1000),
    ("length", "mm мм", 1),
    ("length", "cm см", 10),
    ("length:metres", "m м", 1),
    ("length:feet", "ft feet", 1),
    ("inches", 'inch inches zoll pouces pulgadas cali "', 1),
    ("strength", "mg мг", 1),
    ("strength", "mcg μg", 0.001),
    ("percentage", "%", 1),
)
_UNITS = {unit: (trait, worth) for trait, units, worth in _SCALES for unit in units.split()}
_NUMBER = r"\d{1,6}(?:[.,]\d{1,2})?"
_MEASURE = re.compile(rf"(?<![\w.,])({_NUMBER})[ -]?({'|'.join(_UNITS)})(?!\w)")
_LABELS = {
    "uk": "UK size",
    "us": "US size",
    **dict.fromkeys(["eu", "eur", "gr", "grosse", "taille", "talla", "rozmiar"], "EU size"),
    "size": "size",
    **dict.fromkeys(["spf", "lsf", "fps"], "sun protection"),
}
_LABELLED = re.compile(rf"\b({'|'.join(_LABELS)})[.:]? ?({_NUMBER})(?!\w)")
_LETTERED = re.compile(r"\b[a-z]?(\d{1,3})([a-fis-u])\b")  # "3S" and "A52s", but no unit.
_LETTER_SIZE = re.compile(
    r"(?:[—/,(]|\b(?:size|gr\.?|grosse|taille|talla)) ?(x{0,3}[sl]|m)(?=$|\)| [/—])"
)
_CAPITALS = re.compile(r"(?<![^\W\d_])[A-Z]{1,5}(?![^\W\d_])")
_SIGNED = re.compile(r"(?<![\w.,])[+-]\d{1,2}[.,]\d\d?(?!\d)")


def read_traits(name: str, written: str, terms: list[Term]) -> Traits:
    traits: Traits = defaultdict(dict, _origin(terms))
    capitals = {letters.lower() for letters in _CAPITALS.findall(name)}
    plain = normalise(written).strip()
    letters = dict(_LETTERED.findall(plain))
    for before, term in pairwise([Term("", ""), *terms]):
        root = stem(normalise(term.written))
        if root in COLOURS:
            traits["colour"][COLOURS[root]] = term.written
        elif root in WEARERS:
            traits["wearer"][WEARERS[root]] = term.written
        elif term.key in CHOICES:
            line, option = CHOICES[term.key]
            traits[f"kind:{line}"][option] = term.written
        elif term.key.isdigit() and before.written.isalpha():
            # What follows the same word: "Pegasus 40" and "Pegasus 41", or "E6" and "E8".
            letter = letters.get(term.written, "")
            model = f"{before.written} {term.written}{letter}"
            traits[f"model:{before.key}"][term.key + letter] = model
        elif term.written in capitals and LABEL.fullmatch(term.written):
            # "Vitamin C" and "Vitamin K". A small letter is a word in many languages.
            model = f"{before.written} {term.written}".strip()
            traits[f"model:letter after {before.key}"][term.key] = model
    for match in _SIGNED.finditer(plain):
        traits["number"][float(match[0].replace(",", "."))] = match[0]
    for match in _MEASURE.finditer(plain):
        trait, worth = _UNITS[match[2]]
        value = round(float(match[1].replace(",", ".")) * worth, 3)
        is_screen = trait == "inches" and value > SMALLEST_SCREEN
        traits[trait][int(value) if is_screen else value] = match[0]
    for match in _LABELLED.finditer(plain):
        traits[_LABELS[match[1]]][float(match[2].replace(",", "."))] = match[2]
    for match in _LETTER_SIZE.finditer(plain):
        traits["size"][match[1]] = match[1].upper()
    return dict(traits)


def _origin(terms: list[Term]) -> Traits:
    """Nobody says that goods are new, or the maker's own. A seller says when they are not."""
    traits: Traits = {"condition": {"new": UNSTATED}, "maker": {"own": UNSTATED}}
    for place, term in reversed(list(enumerate(terms))):
        root = stem(normalise(term.written))
        if root in SECOND_HAND:
            traits["condition"] = {"used": term.written}
        elif root in IMITATIONS:
            # Further on, the word says what else a product works with, and the maker is unknown.
            traits["maker"] = {"other": term.written} if place < OPENING else {}
    return traits


def disagreements(ours: Traits, theirs: Traits) -> list[str]:
    """The traits that both state, where each has a value that the other lacks."""
    return [
        trait
        for trait, values in ours.items()
        if trait in theirs and values.keys() - theirs[trait] and theirs[trait].keys() - values
    ]


def opposites(ours: list[Term], theirs: list[Term]) -> tuple[str, str] | None:
    """A word of each name, where one denies the other: "salted" and "unsalted"."""
    if words := _left_out(ours, theirs):
        return words
    if words := _left_out(theirs, ours):
        return words[1], words[0]
    mine, yours = ({term.written for term in side} for side in (ours, theirs))
    for one, other in product(sorted(mine - yours), sorted(yours - mine)):
        plain, denied = sorted((one, other), key=len)
        if len(plain) >= SHORTEST_DENIED and denied in (prefix + plain for prefix in NEGATIONS):
            return one, other
    return None


def _left_out(ours: list[Term], theirs: list[Term]) -> tuple[str, str] | None:
    """What ours is "without", where theirs has it and denies nothing."""
    for before, term in pairwise(ours):
        if before.written in WITHOUT and not any(other.written in LACKING for other in theirs):
            for other in theirs:
                if other.key == term.key:
                    return f"{before.written} {term.written}", other.written
    return None


def describe(trait: str, ours: Traits, theirs: Traits) -> str:
    sides = (ours[trait], theirs[trait]), (theirs[trait], ours[trait])
    words = (next(one[value] for value in one if value not in other) for one, other in sides)
    return f"{trait.partition(':')[0]} differs: {', '.join(words)}"

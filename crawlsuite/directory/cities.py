"""A city as people type it, turned into the directory's slugs."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from slugify import slugify

_MAX_LENGTH = 200
_ENDING = re.compile(r"(-(\d{5}(-?\d{4})?|usa?|u-s(-a)?|united-states(-of-america)?))+$")
_SHORT = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_LONG = {short: long for long, short in _SHORT.items()}
_SHOWN = {"st": "St.", "ste": "Ste.", "ft": "Fort", "mt": "Mount", "of": "of"}
_NICKNAMES = {
    "nyc": "new-york",
    "new-york-city": "new-york",
    "la": "los-angeles",
    "l-a": "los-angeles",
    "sf": "san-francisco",
    "philly": "philadelphia",
    "coeur-d-alene": "coeur-dalene",
    "washington-dc": "washington",
}
_CAPITAL = ("dc", "d-c", "washington-dc", "washington-d-c", "district-of-columbia")


@dataclass(frozen=True, slots=True)
class City:
    state: str
    slugs: tuple[str, ...]  # How the directory may spell it, likeliest first.
    label: str

    @property
    def state_code(self) -> str:
        return _states()[self.state].code


@dataclass(frozen=True, slots=True)
class _State:
    code: str
    name: str
    abbreviations: list[str]
    cities: dict[str, str]  # Names by key.


def read_city(text: str) -> City:
    """Raises ValueError, naming the nearest choices, unless the text gives a city and its state."""
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"A city's name has at most {_MAX_LENGTH} characters.")
    typed = _ENDING.sub("", _slug(text))
    if typed in _CAPITAL:
        return _city("washington", "washington-dc")
    known = [state for state, facts in _states().items() if _key(typed) in facts.cities]
    # "Washington" alone is a state too.
    if len(known) == 1 and typed != "washington":
        return _city(typed, known[0])
    if typed in _spellings():
        state = _states()[_spellings()[typed]]
        examples = _labels(state, list(state.cities.values())[:3])
        examples += ["Washington, DC"] if typed == "washington" else []
        raise ValueError(f"{text!r} is a state. Name a city, such as {_either(examples)}.")
    if known:
        labels = [_city(typed, state).label for state in known]
        raise ValueError(f"{text!r} needs its state: {_either(labels)}.")
    words = typed.split("-")
    readings = [
        (name, _spellings()[rest])
        for cut in range(1, len(words))
        for name, rest in [("-".join(words[:cut]), "-".join(words[cut:]))]
        if rest in _spellings()
    ]
    if not readings:
        raise ValueError(_advice(text, typed))
    # The longest state wins ("West Virginia"), unless the comma says otherwise.
    before_comma = _slug(text.partition(",")[0])
    return _city(*next((one for one in readings if one[0] == before_comma), readings[0]))


def nearest(city: City, more_slugs: Iterable[str] = ()) -> list[str]:
    """Labels of other cities that may have been meant. `more_slugs` are cities of its state."""
    state = _states()[city.state]
    names = {_key(slug): _name(_key(slug)) for slug in more_slugs} | state.cities
    key = _key(city.slugs[0])
    names.pop(key, None)
    labels = _labels(state, [names[close] for close in get_close_matches(key, names)])
    labels += [label for label in _similar(key, cutoff=0.85) if label != city.label]
    return list(dict.fromkeys(labels))[:5] or _labels(state, list(names.values())[:3])


def _city(typed: str, state_slug: str) -> City:
    state, key = _states()[state_slug], _key(typed)
    name = state.cities.get(key) or _name(key)
    words = key.split("-")
    slugs = [_slug(name), slugify(name), key, "-".join(_LONG.get(word, word) for word in words)]
    if state.code == "DC" and key == "washington":
        slugs.append("washington-dc")
    if key == "new-york":
        slugs.append("new-york-city")
    return City(state_slug, tuple(dict.fromkeys(slugs)), f"{name}, {state.code}")


def _advice(text: str, typed: str) -> str:
    name, comma, _ = text.partition(",")
    words = typed.split("-")
    cut = len(_slug(name).split("-")) if comma else len(words) - 1
    city, rest = "-".join(words[:cut]), "-".join(words[cut:])
    cities = _similar(_key(typed), cutoff=0.8) or _similar(_key(city), cutoff=0.8)
    close = get_close_matches(rest, _spellings(), cutoff=0.7)
    states = list(dict.fromkeys(_states()[_spellings()[one]].name for one in close))
    advice = f'No US state in {text!r}. Give a city and its state, such as "Los Angeles, CA".'
    for kind, choices in (("states", states), ("cities", cities)):
        if choices:
            advice += f" Nearest {kind}: {_either(choices)}."
    return advice


def _similar(key: str, cutoff: float) -> list[str]:
    states = _states().values()
    close = get_close_matches(key, {one for state in states for one in state.cities}, 3, cutoff)
    return [f"{s.cities[one]}, {s.code}" for one in close for s in states if one in s.cities]


def _slug(text: str) -> str:
    return slugify(re.sub("['’`]", "", text))


def _key(slug: str) -> str:
    """What every spelling of a city's name has in common."""
    key = "-".join(_SHORT.get(word, word) for word in slug.split("-"))
    return _NICKNAMES.get(key, key)


def _name(key: str) -> str:
    return " ".join(_SHOWN.get(word) or word.capitalize() for word in key.split("-"))


def _labels(state: _State, names: list[str]) -> list[str]:
    return [f"{name}, {state.code}" for name in names]


def _either(choices: list[str]) -> str:
    return " or ".join(f'"{choice}"' for choice in choices)


@cache
def _states() -> dict[str, _State]:
    table = files(__package__).joinpath("cities.csv").read_text(encoding="utf-8")
    return {
        _slug(row["state"]): _State(
            row["code"],
            row["state"],
            [_slug(short) for short in row["abbreviations"].split(";") if short],
            {_key(_slug(name)): name for name in row["cities"].split(";")},
        )
        for row in csv.DictReader(table.splitlines())
    }


@cache
def _spellings() -> dict[str, str]:
    """Each state's slug by its name, its abbreviations and its code, with dots or without."""
    spellings = dict.fromkeys(_CAPITAL, "washington-dc")
    for slug, state in _states().items():
        code = state.code.lower()
        spellings |= dict.fromkeys((slug, code, "-".join(code), *state.abbreviations), slug)
    return spellings

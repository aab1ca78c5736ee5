"""Who is listed under which practice area, in four kinds of city."""

import random
from dataclasses import dataclass
from itertools import accumulate, cycle, islice, product

from crawlsuite.demo.directory.people import TIERS, is_paid, new_uuid, tier

PAGE_SIZE = 25

_FIELDS = """
personal-injury business-litigation family-law employment-and-labor real-estate estate-planning
criminal-defense intellectual-property business-and-corporate tax entertainment bankruptcy
immigration construction insurance environmental health-care appellate securities antitrust
civil-rights banking consumer-law elder-law land-use aviation maritime energy education
government-contracts
""".split()  # noqa: SIM905
_SUB_AREAS = """
motor-vehicle-accidents trade-secrets divorce wrongful-termination landlord-and-tenant wills
dui-dwi patents contracts tax-appeals music-law foreclosure
""".split()  # noqa: SIM905
_LISTINGS_PER_PERSON = 2.1  # Seen from a listing, where the versatile recur, this is about 2.6.
_PAID_WEIGHT = 1.4


@dataclass(frozen=True)
class _Shape:
    fields: int
    narrowest: int  # In pages, as is `broadest`.
    broadest: int
    skew: float
    sub_areas: int = 0
    parents: int = 0
    sub_size: float = 0  # On average, as a share of the parent.
    with_strays: float = 0  # The share of sub-areas that have people of their own.


_SHAPES = {
    "small": _Shape(18, 16, 58, 1.3, sub_areas=12, parents=12, sub_size=0.51),
    "large": _Shape(70, 2, 60, 2.8, sub_areas=69, parents=30, sub_size=0.43),
    "strays": _Shape(70, 2, 60, 2.8, sub_areas=69, parents=30, sub_size=0.43, with_strays=0.5),
    "flat": _Shape(30, 10, 58, 1.5),
}
KINDS = tuple(_SHAPES)


def population(kind: str, seed: int, scale: float = 1.0) -> dict[str, list[str]]:
    """Each area's UUIDs in listing order, by the area's slug, in alphabetical order."""
    shape, rng = _SHAPES[kind], random.Random(f"{kind}{seed}")
    sizes = _field_sizes(shape, scale, rng)
    parents = _parents(shape, list(sizes))
    sub_sizes = {
        slug: max(1, round(sizes[parent] * shape.sub_size * rng.uniform(0.45, 1.55)))
        for slug, parent in parents.items()
    }
    in_fields = sum(sizes.values())
    headcount = (in_fields + sum(sub_sizes.values())) / _LISTINGS_PER_PERSON
    areas = _fill_fields(sizes, min(0.9, headcount / in_fields), rng)
    for slug, parent in parents.items():
        areas[slug] = _draw(areas[parent], sub_sizes[slug], rng)
        if rng.random() < shape.with_strays:
            strays = max(1, round(sub_sizes[slug] * rng.uniform(0.02, 0.05)))
            areas[slug] += [new_uuid(rng) for _ in range(strays)]
    for listed in areas.values():
        listed.sort(key=lambda uuid: (TIERS.index(tier(uuid)), rng.random()))
    return dict(sorted(areas.items()))


def page_count(listed: list[str]) -> int:
    return max(1, -(-len(listed) // PAGE_SIZE))


def page_of(listed: list[str], number: int) -> list[str]:
    return listed[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]


def _field_sizes(shape: _Shape, scale: float, rng: random.Random) -> dict[str, int]:
    names = (field + suffix for suffix, field in product(("", "-policy", "-regulation"), _FIELDS))
    sizes = {}
    for rank, slug in enumerate(islice(names, shape.fields)):
        breadth = (1 - rank / (shape.fields - 1)) ** shape.skew
        pages = shape.narrowest + (shape.broadest - shape.narrowest) * breadth
        sizes[slug] = max(2, round(pages * PAGE_SIZE * scale * rng.uniform(0.9, 1.05)))
    return sizes


def _parents(shape: _Shape, fields: list[str]) -> dict[str, str]:
    parents = {}
    for index, parent in enumerate(islice(cycle(fields[: shape.parents]), shape.sub_areas)):
        topic = ("disputes", "mediation", "compliance")[index // shape.parents]
        parents[_SUB_AREAS[index] if index < len(_SUB_AREAS) else f"{parent}-{topic}"] = parent
    return parents


def _fill_fields(sizes: dict[str, int], own: float, rng: random.Random) -> dict[str, list[str]]:
    """A share `own` of each field has it as their main one; the rest come from other fields."""
    fields = {
        slug: [new_uuid(rng) for _ in range(round(size * own))] for slug, size in sizes.items()
    }
    everyone = [uuid for listed in fields.values() for uuid in listed]
    weights = list(accumulate(map(_weight, everyone)))
    for slug, size in sizes.items():
        members = dict.fromkeys(fields[slug])
        while missing := size - len(members):
            members |= dict.fromkeys(rng.choices(everyone, cum_weights=weights, k=missing))
        fields[slug] = list(members)
    return fields


def _draw(people: list[str], count: int, rng: random.Random) -> list[str]:
    return sorted(people, key=lambda uuid: rng.expovariate(_weight(uuid)))[:count]


def _weight(uuid: str) -> float:
    """Those who pay are listed under more areas."""
    return _PAID_WEIGHT if is_paid(uuid) else 1.0

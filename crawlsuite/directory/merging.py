"""Makes one record out of two of the same person."""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from operator import attrgetter

from crawlsuite.items import Attorney

_ADDRESS = ("street", "city", "state", "zip_code", "country", "geo_coordinates")
# What somebody leaves behind with their firm.
_OFFICE = (*_ADDRESS, "phone", "email", "firm_website_url", "professional_webpage_url")
_values_of = attrgetter(*(field.name for field in fields(Attorney)))


def corrected(older: Attorney, newer: Attorney) -> Attorney:
    """What the newer record says holds. The older adds what is still true."""
    merged = _overlaid(newer, _still_true(older, newer))
    if older.profile_tier and not newer.profile_tier:  # A card has only a digest of these.
        merged.description = older.description or newer.description
        merged.education = older.education or newer.education
    if not has_moved(older, newer) and len(_words(older.street)) > len(_words(newer.street)):
        merged.street = older.street
    return merged


def filled(record: Attorney, lesser: Attorney) -> Attorney:
    """The record, with its blanks filled from one that may not correct it."""
    return _overlaid(record, _still_true(lesser, record))


def has_moved(older: Attorney, newer: Attorney) -> bool:
    return has_changed_firm(older, newer) or _has_changed_address(older, newer)


def has_changed_firm(older: Attorney, newer: Attorney) -> bool:
    return _differ(older.firm_name, newer.firm_name)


def replaced_fields(before: Attorney, after: Attorney, names: Iterable[str]) -> list[str]:
    """Those of these text fields that are now empty, or say something else."""
    tests = {"street": _is_other_street, "phone": _is_other_phone}
    pairs = ((name, getattr(before, name), getattr(after, name)) for name in names)
    return [name for name, old, new in pairs if not new or tests.get(name, _differ)(old, new)]


def is_same_name(one: str | None, other: str | None) -> bool:
    return bool(one and other) and not _differ(one, other)


def _has_changed_address(older: Attorney, newer: Attorney) -> bool:
    return _differ(older.city, newer.city) or _is_other_street(older.street, newer.street)


def _is_other_street(one: str | None, other: str | None) -> bool:
    """One page may leave out the floor or suite that another gives."""
    return any(a != b for a, b in zip(_words(one), _words(other), strict=False))


def _is_other_phone(one: str | None, other: str | None) -> bool:
    """One page may leave out the country's code."""
    shorter, longer = sorted(("".join(_words(one)), "".join(_words(other))), key=len)
    return not longer.endswith(shorter)


def _still_true(other: Attorney, leading: Attorney) -> Attorney:
    """A record, less what belongs to a firm, address or list that the leading one does not have."""
    changes: dict[str, str | None] = {}
    if has_changed_firm(other, leading):
        changes = dict.fromkeys(_OFFICE)
        if "/company/" in (other.linkedin_url or ""):
            changes["linkedin_url"] = None
    elif _has_changed_address(other, leading):
        changes = dict.fromkeys(_ADDRESS)
    years = other.selection_years
    if years and years[0].isdigit() and _differ(other.selection_type, leading.selection_type):
        changes["selection_years"] = f"{other.selection_type}: {years}"
    return replace(other, **changes) if changes else other  # type: ignore[arg-type]


def _overlaid(top: Attorney, bottom: Attorney) -> Attorney:
    return Attorney(*[a or b for a, b in zip(_values_of(top), _values_of(bottom), strict=True)])


def _differ(one: str | None, other: str | None) -> bool:
    """Both are known, and not just spelled another way: `Reed & Co.` is `REED AND CO`."""
    return bool(one and other and one != other) and "".join(_words(one)) != "".join(_words(other))


def _words(text: str | None) -> list[str]:
    return [word for word in re.findall(r"\w+", (text or "").casefold()) if word != "and"]

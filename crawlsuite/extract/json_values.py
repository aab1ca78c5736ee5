"""Values out of a page's JSON, whose shape nobody has promised."""

from collections.abc import Iterable
from typing import Any

from crawlsuite.extract.markup import clean

Thing = dict[str, Any]


def several(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def objects(value: Any) -> list[Thing]:
    return [item for item in several(value) if isinstance(item, dict)]


def plain_text(value: object) -> str | None:
    return clean(str(value)) if isinstance(value, str | int) else None


def linked_things(documents: Iterable[Any]) -> list[Thing]:
    """What JSON-LD documents are about, and not the members of their lists."""
    things = [thing for document in documents for thing in objects(document)]
    for thing in things:  # The list grows as containers are opened.
        things += objects(thing.get("@graph")) + objects(thing.get("mainEntity"))
    return things

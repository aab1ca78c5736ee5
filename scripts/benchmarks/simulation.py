"""Runs a planner over a population with no network, as a crawl would."""

import random
from typing import Protocol

from crawlsuite.demo.directory.areas import page_count, page_of
from crawlsuite.directory.areas import Page

OUTSTANDING = 45
_OVERTAKING = 8  # The next answer is to any of this many oldest requests.


class _Planner(Protocol):
    def take(self, count: int, /) -> list[tuple[str, int]]: ...

    def add(self, slug: str, number: int, page: Page, /) -> object: ...


def simulate(planner: _Planner, areas: dict[str, list[str]], seed: int) -> tuple[int, set[str]]:
    """How many pages the planner fetched, and the people on them."""
    rng = random.Random(seed)
    waiting: list[tuple[str, int]] = []
    fetched = 0
    found: set[str] = set()
    while waiting := [*waiting, *planner.take(OUTSTANDING - len(waiting))]:
        slug, number = waiting.pop(rng.randrange(min(_OVERTAKING, len(waiting))))
        listed = areas[slug]
        uuids = tuple(page_of(listed, number))
        planner.add(slug, number, Page(uuids, page_count(listed), len(listed)))
        fetched += 1
        found.update(uuids)
    return fetched, found

"""Decides which of a city's listing pages are still worth fetching."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from crawlsuite.directory.areas import Area, Page


class Planner:
    """Fetches every page, broadest area first. Its subclasses know when to stop."""

    checks_totals = True

    def __init__(
        self, slugs: Iterable[str], skip_overlap: float = 0.8, min_new_share: float = 0.1
    ) -> None:
        self.areas = {slug: Area(slug) for slug in slugs}
        self.skip_overlap = skip_overlap
        self.min_new_share = min_new_share
        self.areas_of: defaultdict[str, list[Area]] = defaultdict(list)  # Everybody seen so far.
        self.in_flight = 0
        self._unscouted = dict.fromkeys(self.areas.values())
        self._ranking: list[Area] | None = None

    @property
    def is_scouting(self) -> bool:
        return bool(self._unscouted)

    def take(self, limit: int) -> list[tuple[str, int]]:
        """Up to `limit` pages to fetch next. Each must come back through `add` or `fail`."""
        taken = []
        for area, number in islice(self._candidates(), max(0, limit)):
            area.in_flight.add(number)
            self.in_flight += 1
            taken.append((area.slug, number))
        return taken

    def add(self, slug: str, number: int, page: Page) -> None:
        area = self._returned(slug, number)
        breadth = area.breadth
        for person in area.add(number, page):
            for other in self.areas_of[person]:
                area.shared[other] += 1
                other.shared[area] += 1
            self.areas_of[person].append(area)
        if area.breadth != breadth:
            self._ranking = None

    def fail(self, slug: str, number: int, *, is_gone: bool = False) -> None:
        area = self._returned(slug, number)
        if number not in area.pages and number <= area.last_page:
            area.failed.add(number)
            if is_gone and number > 1:
                area.stale.add(1)  # Page 1 will tell whether the listing has shrunk.

    def withdraw(self, slug: str, number: int) -> None:
        """The page was not fetched, because its area has stopped."""
        self._returned(slug, number)

    def skip_nothing(self, more_areas: Iterable[str], again: Iterable[tuple[str, int]]) -> None:
        """From now on every page is wanted, and those of `again` once more."""
        for slug in more_areas:
            self.areas[slug] = Area(slug)
        self._ranking = None
        for area in self.areas.values():
            area.wants_all, area.stopped = True, None
        for slug, number in again:
            if number in self.areas[slug].pages:
                self.areas[slug].stale.add(number)

    def hidden_people(self, area: Area) -> float:
        """Roughly how many people the skipped pages of a stopped area could hide."""
        return 0

    def ranking(self) -> list[Area]:
        if self._ranking is None:
            self._ranking = sorted(self.areas.values(), key=lambda area: area.breadth)
        return self._ranking

    def _returned(self, slug: str, number: int) -> Area:
        area = self.areas[slug]
        self.in_flight -= number in area.in_flight
        area.in_flight.discard(number)
        area.stale.discard(number)
        if number == 1:
            self._unscouted.pop(area, None)
        return area

    def _candidates(self) -> Iterator[tuple[Area, int]]:
        yield from ((area, 1) for area in self._unscouted if area.lacks(1))
        for area, numbers in self._plan():
            if self.checks_totals:
                area.reread_if_short()
            if area.is_open:
                yield from ((area, number) for number in filter(area.lacks, numbers))

    def _plan(self) -> Iterator[tuple[Area, Iterable[int]]]:
        """The pages that each area needs, as things stand."""
        return ((area, area.all_pages) for area in self.ranking())

"""Skips an area's pages only when a sample spread over them holds nobody new."""

from collections.abc import Iterable, Iterator
from functools import cache
from math import ceil

from crawlsuite.directory.areas import Area
from crawlsuite.directory.planner import Planner

# A sample's least size beyond page 1, and its least share of the area's pages.
SMALL_SAMPLE = 3, 1 / 8
LARGE_SAMPLE = 5, 1 / 5
LIKELY_PARENT = 0.45  # The share of an area that another seems to hold.
TELLING_OVERLAP = 6  # Expected people in common, below which their absence shows nothing.


class VerifiedPlanner(Planner):
    """Somebody is new if no broader area holds them in the end, whichever page came first."""

    _has_strays = False

    def hidden_people(self, area: Area) -> float:
        # Laplace's rule of succession, for a sample with no stranger in it.
        return area.unread_results / (len(area.people) + 2)

    def _plan(self) -> Iterator[tuple[Area, Iterable[int]]]:
        had_strays = self._has_strays
        open_areas: list[Area] = []
        for area in self.ranking():
            if not (area.wants_all or area.stopped or self.is_scouting):
                self._judge(area, open_areas)
            is_whole = area.wants_all or not area.is_counted or area.stale
            yield area, area.all_pages if is_whole else self._sample(area)
            if area.is_open:
                open_areas.append(area)
        if self._has_strays and not had_strays:
            yield from self._plan()

    def _sample(self, area: Area) -> tuple[int, ...]:
        return _sample_pages(area.last_page, self._has_strays or area.needs_large_sample)

    def _judge(self, area: Area, open_broader: list[Area]) -> None:
        if area.failed or not area.is_counted:
            area.wants_all = True
        elif self._is_sampled(area) and not any(_may_hold(a, area) for a in open_broader):
            broader = {other for other in area.shared if other.breadth < area.breadth}
            new = sum(broader.isdisjoint(self.areas_of[person]) for person in area.people)
            parent = max(broader, key=lambda other: (area.shared[other], other.slug), default=None)
            overlap = area.shared[parent] / len(area.people) if parent else 0
            if new or not parent:
                area.wants_all = True
                if overlap > self.skip_overlap and new < self.min_new_share * len(area.people):
                    self._found_strays()
                return
            area.needs_large_sample = overlap < 1
            if self._is_sampled(area):
                holder = parent.slug if overlap == 1 else "broader areas"
                area.stopped = f"all {len(area.people)} people sampled are in {holder}"

    def _is_sampled(self, area: Area) -> bool:
        return all(number in area.pages for number in self._sample(area))

    def _found_strays(self) -> None:
        """The stop rules were wrong about a sub-area here, so they may be about the others."""
        if not self._has_strays:
            self._has_strays = True
            for area in self.areas.values():
                area.stopped = None


def _may_hold(broader: Area, area: Area) -> bool:
    """Whether an area that is still loading could turn out to hold the other's people.

    Waiting for every broader area would leave the connections idle. A wrong guess here costs
    pages, never people.
    """
    expected = len(area.people) * len(broader.pages) / broader.last_page
    return expected < TELLING_OVERLAP or area.shared[broader] >= LIKELY_PARENT * expected


@cache
def _sample_pages(last_page: int, is_large: bool) -> tuple[int, ...]:
    """Evenly spaced pages from the first to the last. A large sample adds some between them."""
    steps, more = (max(n, ceil(part * last_page)) for n, part in (SMALL_SAMPLE, LARGE_SAMPLE))
    places = [step / steps for step in range(steps + 1)]
    if is_large:
        places += [1 - (step + 0.5) / steps for step in range(min(steps, more - steps))]
    return tuple(sorted({1 + round(place * (last_page - 1)) for place in places}))

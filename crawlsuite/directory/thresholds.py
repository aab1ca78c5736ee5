"""The three stop rules, unchecked. They save the most pages, and miss people."""

from collections.abc import Iterable, Iterator

from crawlsuite.directory.areas import Area
from crawlsuite.directory.planner import Planner


class ThresholdPlanner(Planner):
    """Judges every area's page 1, broadest first, and then each area's pages in order."""

    checks_totals = False

    def __init__(self, slugs: Iterable[str], *thresholds: float) -> None:
        super().__init__(slugs, *thresholds)
        self._known: set[str] = set()
        self._judged = dict.fromkeys(self.areas.values(), 0)  # Up to which page.

    def hidden_people(self, area: Area) -> float:
        only_here = sum(len(self.areas_of[person]) == 1 for person in area.people)
        return area.unread_results * (only_here + 1) / (len(area.people) + 2)

    def _plan(self) -> Iterator[tuple[Area, Iterable[int]]]:
        if self.is_scouting:
            return iter(())
        for area in self.ranking():
            if not self._judged[area]:
                self._judge_next(area)
        for area in self.ranking():
            while (page := self._judged[area] + 1) in area.pages or page in area.failed:
                self._judge_next(area)
        return ((area, area.all_pages) for area in self.ranking() if not area.stopped)

    def _judge_next(self, area: Area) -> None:
        number = self._judged[area] = self._judged[area] + 1
        people = area.pages.get(number, ())
        new = len(set(people) - self._known)
        self._known.update(people)
        if area.stopped or not people:
            return
        if number == 1:
            if len(people) - new > self.skip_overlap * len(people):
                area.stopped = f"{len(people) - new} of {len(people)} on page 1 were known"
        elif not new:
            area.stopped = f"page {number} had nobody new"
        elif new < self.min_new_share * len(people):
            area.stopped = f"page {number} had only {new} of {len(people)} new"

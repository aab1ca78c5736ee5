"""Who was listed in a city before this crawl, and what it means if they were not seen."""

from collections.abc import Iterator, Set

from crawlsuite.directory.planner import Planner

# It is more likely that the site is at fault than that more than FEW, and this share, have left.
FEW = 5
CITY_SHARE = 0.3
AREA_SHARE = 0.5

NOBODY = "every practice area says that it has no results"


class RollCall:
    """`seen` is everybody on a card of this crawl, and grows as the crawl goes on."""

    def __init__(self, seen: Set[str], *, has_all_areas: bool, accepts_shrink: bool) -> None:
        self.expected: dict[str, set[str]] = {}  # By practice area.
        self.resumed_pages: list[tuple[str, int]] = []
        self.unlinked: set[str] = set()  # Areas that the city's page no longer links to.
        self.has_lost_a_page = False
        self.departed: set[str] = set()  # Those whom a whole crawl has shown to be gone.
        self._seen = seen
        self._has_all_areas = has_all_areas
        self._accepts_shrink = accepts_shrink
        self._has_searched = False

    @property
    def missing(self) -> set[str]:
        return {
            uuid for uuids in self.expected.values() for uuid in uuids if uuid not in self._seen
        }

    def search(self, planner: Planner) -> None:
        """The plan is done. If somebody is missing, widen it to every page that could hold them.

        They may be on a skipped page, or have shifted to one that an earlier attempt read.
        """
        if self._has_searched or not self._may_be_whole(planner) or not (missing := self.missing):
            return
        self._has_searched = True
        theirs = {area for area, people in self.expected.items() if people & missing}
        self.unlinked = theirs - planner.areas.keys()
        planner.skip_nothing(more_areas=sorted(self.unlinked), again=self.resumed_pages)

    def close(self, planner: Planner) -> list[str]:
        """Settle who has departed, unless there are reasons to doubt the site. Returns those."""
        areas = planner.areas.values()
        is_read = all(area.is_whole for area in areas)
        had_people = not self._accepts_shrink and any(area.slug in self.expected for area in areas)
        if is_read and not planner.areas_of and (self._has_all_areas or had_people):
            return [NOBODY]
        is_whole = is_read and self._has_searched and self._may_be_whole(planner)
        losses = [] if self._accepts_shrink else list(self._losses(planner, is_whole))
        if is_whole and not losses:
            self.departed = self.missing
        return [f"{loss}. If they have left, add -a accept_shrink=1" for loss in losses]

    def _may_be_whole(self, planner: Planner) -> bool:
        has_gaps = self.has_lost_a_page or any(area.failed for area in planner.areas.values())
        return self._has_all_areas and planner.checks_totals and not has_gaps

    def _losses(self, planner: Planner, is_whole: bool) -> Iterator[str]:
        everybody = set().union(*self.expected.values())
        if is_whole and (loss := self._loss("the city", everybody, CITY_SHARE)):
            yield loss
            return
        for slug, area in planner.areas.items():
            share = AREA_SHARE if area.people or slug in self.unlinked else 0
            if area.is_whole and (loss := self._loss(slug, self.expected.get(slug, set()), share)):
                yield loss

    def _loss(self, where: str, people: set[str], share: float) -> str | None:
        lost = sum(uuid not in self._seen for uuid in people)
        is_too_many = lost > max(FEW, share * len(people))
        return f"{lost} of the {len(people)} people of {where} are missing" if is_too_many else None

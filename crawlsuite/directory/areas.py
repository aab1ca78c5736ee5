"""What is known of one practice area's listing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_PAGES = 2000
MAX_PASSES = 12
IDLE_PASSES = 3  # Passes in a row that found nobody, after which an area is left short.


class Page(NamedTuple):
    """What a planner needs from a listing page."""

    people: Sequence[str]  # The results' UUIDs. Sponsored cards are no evidence.
    page_count: int | None = None
    total: int | None = None  # The site's own count of the area's results.
    has_next: bool = False


@dataclass(eq=False)
class Area:
    slug: str
    last_page: int = 1  # As far as is known.
    promised: int = 0  # The last page that the site itself has said there is.
    is_counted: bool = False  # If not, pages are asked for one after another.
    total: int | None = None
    pages: dict[int, Sequence[str]] = field(default_factory=dict)
    people: set[str] = field(default_factory=set)
    shared: Counter["Area"] = field(default_factory=Counter)  # People also seen in another area.
    in_flight: set[int] = field(default_factory=set)
    failed: set[int] = field(default_factory=set)
    stale: set[int] = field(default_factory=set)  # To be fetched again, in a further pass.
    found_by_pass: list[int] = field(default_factory=list)
    resized: bool = False  # The total changed in this pass, so people moved between pages.
    wants_all: bool = False
    needs_large_sample: bool = False
    stopped: str | None = None  # The evidence on which its other pages are skipped.

    @property
    def breadth(self) -> tuple[int, int, str]:
        """Sorts broadest first. An area of unknown size comes last, so none waits for it."""
        pages, people = (self.last_page, self.total or 0) if self.is_counted else (0, 0)
        return -pages, -people, self.slug

    @property
    def all_pages(self) -> range:
        return range(1, self.last_page + 1)

    @property
    def is_open(self) -> bool:
        """Whether more of its people may still arrive."""
        return bool(self.in_flight or self.stale or (not self.stopped and self._unread_pages))

    @property
    def _unread_pages(self) -> int:
        return self.last_page - len(self.pages) - len(self.failed)

    @property
    def skipped_pages(self) -> int:
        return self._unread_pages if self.stopped else 0

    @property
    def unread_results(self) -> int:
        page_size = len(self.pages.get(1, ()))
        return max(0, (self.total or self.last_page * page_size) - len(self.people))

    @property
    def shortfall(self) -> int:
        """How many results are missing, though every page was read."""
        if self._unread_pages or self.failed:
            return 0
        shown = sum(len(people) for n, people in self.pages.items() if n <= self.promised)
        return max(0, (shown if self.total is None else self.total) - len(self.people))

    @property
    def is_endless(self) -> bool:
        return len(self.pages) >= MAX_PAGES

    @property
    def is_whole(self) -> bool:
        """Whether every page was read, and they held everybody whom the site counts."""
        has_gaps = self.is_open or self.failed or self.skipped_pages or self.is_endless
        return not (has_gaps or self.shortfall or self.resized)

    def lacks(self, number: int) -> bool:
        if number in self.in_flight or number in self.failed:
            return False
        return number not in self.pages or number in self.stale

    def add(self, number: int, page: Page) -> set[str]:
        """Take in a page, and return the people that are new to this area."""
        arrivals = set(page.people) - self.people
        self.people |= arrivals
        if page.total is not None:
            if self.total not in (None, page.total):
                self._resize(page.page_count or self.last_page)
            self.total = page.total
        self.is_counted |= number == 1 and page.page_count is not None
        # Past its end a listing may repeat a page, so only newcomers show that it goes on.
        if arrivals:
            self.promised = max(self.promised, page.page_count or 0, number + page.has_next)
            next_page = number if self.is_counted else number + 1
            self.last_page = min(MAX_PAGES, max(self.last_page, self.promised, next_page))
        if number <= self.last_page:
            self.pages[number] = page.people
            self.failed.discard(number)
        return arrivals

    def reread_if_short(self) -> None:
        """A listing that shifts between requests shows some people twice and others never."""
        if self.is_open or self.failed or self.stopped or not (self.shortfall or self.resized):
            return
        passes = [*self.found_by_pass, len(self.people)]
        is_idle = passes.count(len(self.people)) > IDLE_PASSES
        if len(passes) < MAX_PASSES and not is_idle:
            self.found_by_pass = passes
            self.stale, self.resized = set(self.all_pages), False

    def _resize(self, last_page: int) -> None:
        self.resized = True
        self.last_page = self.promised = min(last_page, MAX_PAGES)
        self.pages = {n: people for n, people in self.pages.items() if n <= self.last_page}
        self.failed &= set(self.all_pages)
        self.stale &= set(self.all_pages)

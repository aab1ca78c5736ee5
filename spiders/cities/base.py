"""How a city is crawled: scout each area, fetch what the planner asks for, mop up in a browser."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from math import ceil
from typing import Any, Self
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, UsageError
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.directory.areas import Page
from crawlsuite.directory.ledger import DirectoryLedger
from crawlsuite.directory.merging import corrected
from crawlsuite.directory.planner import Planner
from crawlsuite.directory.revisions import Revisions
from crawlsuite.directory.roll_call import RollCall
from crawlsuite.directory.roster import Roster
from crawlsuite.directory.summary import describe_skips
from crawlsuite.directory.thresholds import ThresholdPlanner
from crawlsuite.directory.verified import VerifiedPlanner
from crawlsuite.items import Attorney, Sightings
from crawlsuite.middlewares.errors import Duplicate, FetchError
from crawlsuite.runs import arguments
from crawlsuite.runs.run import Run
from crawlsuite.runs.spider import html_of, is_gone, is_moved_for_good
from crawlsuite.storage.timestamps import timestamp
from spiders.cities.index import CityIndexSpider

PLANNERS = {"verified": VerifiedPlanner, "complete": Planner, "fast": ThresholdPlanner}
LOOKAHEAD = 1.5  # Requests beyond the connections, so that a retry's pause leaves none idle.

Output = Iterator[Request | Attorney]


class CitySpider(CityIndexSpider):
    """A city declares `name` and `place`, and `source` if it is another directory's."""

    _window: int
    _thresholds: list[float]

    def __init__(
        self,
        *,
        practice_areas: str = "",
        max_results: str | None = None,
        coverage: str = "verified",
        profiles: str = "0",
        accept_shrink: str = "0",
        accept_changes: str = "0",
        force: str = "0",
        base_url: str | None = None,
    ) -> None:
        super().__init__(practice_areas, base_url)
        self.coverage = coverage.strip().lower()
        if self.coverage not in PLANNERS:
            raise UsageError(f"coverage must be one of {', '.join(PLANNERS)}, not {coverage!r}")
        self.max_results = arguments.count("max_results", max_results)
        self.profiles = arguments.flag("profiles", profiles)
        self.force = arguments.flag("force", force)
        self.lock_name = f"attorneys of {self.city.label}"
        if self.source.name != CityIndexSpider.source.name:
            self.lock_name = f"{self.source.name} {self.lock_name}"
        if not self.max_results:
            self.make_resumable(self.base_url, self.asked_areas, self.coverage, self.profiles)
        self.roster = Roster(self.max_results)
        self.planner = Planner([])
        self.roll = RollCall(
            self.roster.uuids,
            has_all_areas=not self.asked_areas,
            accepts_shrink=arguments.flag("accept_shrink", accept_shrink),
        )
        self.revisions = Revisions(are_accepted=arguments.flag("accept_changes", accept_changes))
        self._linked_pages: dict[tuple[str, int], str | None] = {}
        self._gone: dict[tuple[str, int], BaseException | None] = {}
        self._gone_profiles: dict[str, BaseException | None] = {}
        self._mopping_up = self._steps = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        is_indirect = spider.base_url or settings["PROXY_URL"] or settings["ZYTE_SMARTPROXY_APIKEY"]
        at_once = arguments.count("LISTING_CONCURRENT", settings["LISTING_CONCURRENT"])
        at_once = at_once or (30 if is_indirect else 8)
        spider.suggest("CONCURRENT_REQUESTS_PER_DOMAIN", at_once)
        spider.suggest("CONCURRENT_REQUESTS", 2 * at_once)
        spider._window = ceil(LOOKAHEAD * at_once)
        if spider.max_results:
            spider._window = min(spider._window, ceil(spider.max_results / spider.source.page_size))
        spider._thresholds = [
            arguments.share(name, settings[name])
            for name in ("PA_SKIP_OVERLAP_THRESHOLD", "GLOBAL_DEDUP_THRESHOLD")
        ]
        return spider

    def open_ledger(self, run: Run) -> DirectoryLedger:
        return DirectoryLedger(
            run, self.source.name, self.city.label, self.roster, self.roll, self.revisions
        )

    async def start(self) -> AsyncIterator[Any]:
        index = self.run.done.get("index")
        for output in self.found_areas(**index) if index else self.index_requests():
            yield output

    def found_areas(self, city_slug: str, areas: list[str]) -> Output:
        self.run.checkpoint("index", {"city_slug": city_slug, "areas": areas})
        self._place = self.spelled(city_slug)
        self.planner = PLANNERS[self.coverage](areas, *self._thresholds)
        for key, step in sorted(self.run.done.items()):
            if "page" not in step:
                continue
            self._steps, slug, number = int(key.split()[1]), step["area"], step["number"]
            if slug in self.planner.areas:
                self.planner.add(slug, number, Page(*step["page"]))
                self.roll.resumed_pages.append((slug, number))
                self._linked_pages[slug, number + 1] = step.get("next_url")
        resumed = self.roster.release(list(self.planner.areas_of))
        yield from self._advance()
        yield from self._complete(resumed)

    def parse_listing(self, response: Response) -> Output:
        slug, number = response.meta["listing"]
        area = self.planner.areas[slug]
        listing = self.directory.read_listing(html_of(response), response.url)
        results = tuple(card.uuid for card in listing.cards if not card.sponsored)
        has_next = listing.has_next or bool(listing.next_url)
        page = Page(results, listing.page_count, listing.total, has_next)
        should_list = listing.total != 0 and number <= (listing.page_count or area.promised or 1)
        if should_list and not results:
            yield from self._recover(response.request, Unreadable("the page lists nobody"))
            return
        if _has_strayed(response, slug):
            yield from self._recover(response.request, Unreadable("it leads to another listing"))
            return
        self._settled(response.meta)
        ready, drafts = self.roster.read(listing.cards, timestamp())
        self.planner.add(slug, number, page)
        self._linked_pages[slug, number + 1] = listing.next_url
        uuids = list(dict.fromkeys(card.uuid for card in listing.cards if card.uuid in self.roster))
        drafts, final = (drafts + ready, []) if self.profiles else (drafts, ready)
        listed = [uuid for uuid in results if uuid in self.roster]
        self.run.writer.add(Sightings(slug, uuids, listed, drafts))
        step = {"area": slug, "number": number, "page": page, "uuids": uuids}
        step["next_url"] = listing.next_url
        self._steps += 1  # A page may be read more than once, and the order matters.
        self.run.checkpoint(f"page {self._steps:09}", step, final)
        yield from self._advance()
        yield from self._complete(ready)

    def parse_profile(self, response: Response) -> Output:
        listed: Attorney = response.meta["person"]
        person = self.directory.read_profile(html_of(response), response.url, listed)
        if person is None or self.directory.uuid_at(response.url) not in (None, listed.uuid):
            yield from self._recover(response.request, Unreadable("the page is not their profile"))
            return
        self._settled(response.meta)
        person.scraped_at, person.profile_url = timestamp(), listed.profile_url
        person = corrected(listed, person)
        self.run.checkpoint(person.uuid, {}, [person])
        yield person

    def on_failure(self, failure: Failure) -> Output:
        return self._recover(failure.request, failure.value)  # type: ignore[attr-defined]

    def still_wanted(self, request: Request) -> bool:
        if "listing" not in request.meta:
            return True
        return not (self.roster.is_full or self.planner.areas[request.meta["listing"][0]].stopped)

    def progress(self) -> str:
        areas = self.planner.areas.values()
        phase = "scout" if self.planner.is_scouting or not areas else "bulk fetch"
        phase = phase if self.planner.in_flight or not areas else "profiles"
        skipped = [area.skipped_pages for area in areas if area.skipped_pages]
        return (
            f"{'mop-up' if self._mopping_up else phase}: {len(self.roster)} people, "
            f"{self.run.account.pages['fetched']} pages fetched, "
            f"{len(skipped)} areas skipped, {sum(skipped)} pages saved"
        )

    def conclude(self) -> None:
        account, areas = self.run.account, self.planner.areas.values()
        self.run.is_trial = self.roster.is_full
        if not areas or self.run.is_trial:
            return
        account.pages["skipped"] += sum(area.skipped_pages for area in areas)
        for note, count in self.directory.notes.items():
            account.note(f"{note}: {count}.")
        for line in describe_skips(self.planner):
            account.note(line)
        for (slug, number), error in self._gone.items():
            if number in self.planner.areas[slug].failed:
                self.run.missed(self._listing_url(slug, number), error)
        self.retry_failures = bool(account.problems)
        for url, error in self._gone_profiles.items():  # No reason to resume: they stay gone.
            self.run.missed(url, error)
        for area in areas:
            if area.shortfall and self.planner.checks_totals:
                cause = f"{area.slug} never showed {area.shortfall} of its results"
                account.problem(cause, self._listing_url(area.slug, 1))
            if area.is_endless:
                account.problem("the listing never ends", self._listing_url(area.slug, 1))
        for doubt in self.roll.close(self.planner):
            account.problem(doubt)
            self.retry_failures = False  # Resuming would only replay the same answers.
        if not (self.asked_areas or self.roll.departed) and (missing := self.roll.missing):
            account.note(f"People who were not seen, but may still be listed: {len(missing)}.")

    def _next_pages(self) -> list[tuple[str, int]]:
        if self.roster.is_full:
            return []
        pages = self.planner.take(self._window - self.planner.in_flight)
        if self.planner.in_flight:
            return pages
        self.roll.search(self.planner)
        return self.planner.take(self._window)

    def _advance(self) -> Output:
        requests = [
            self.request(self._listing_url(*page), self.parse_listing, priority=1, listing=page)
            for page in self._next_pages()
        ]
        last_people = [] if self.planner.in_flight else self.roster.release()
        yield from requests
        yield from self._complete(last_people)

    def _complete(self, people: Iterable[Attorney]) -> Output:
        """Yield each record, or first fetch its profile."""
        for person in people:
            if not (self.profiles and person.profile_url) or person.uuid in self.run.done:
                yield person
                continue
            url = self.directory.profile_url(person.profile_url)
            yield self.request(url, self.parse_profile, person=person, dedup_key=person.uuid)

    def _recover(self, request: Request | None, error: BaseException | None) -> Output:
        """Try a failed page once more in the browser. Failing that, account for it."""
        assert request
        meta = request.meta
        slug, number = meta.get("listing", (None, 0))
        if isinstance(error, Duplicate) and slug:
            self.planner.withdraw(slug, number)
        elif slug and self._is_past_the_end(slug, number, error):
            self.planner.add(slug, number, Page(()))
        elif slug and is_gone(error):
            self._gone[slug, number] = error
            self.planner.fail(slug, number, is_gone=True)
        elif is_gone(error):
            self._gone_profiles[meta["asked"]] = error
        elif self._browser_may_help(request, error):
            self._mopping_up += 1
            kept = {key: meta[key] for key in ("listing", "person") if key in meta}
            yield self.request(
                meta["asked"], request.callback, render=True, dont_retry=True, cause=error, **kept
            )
            return
        else:
            self.run.missed(meta["asked"], meta.get("cause", error))
            if slug:
                self.roll.has_lost_a_page = True
                self.planner.fail(slug, number)
        self._settled(meta)
        yield from self._advance() if slug else [meta["person"]]

    def _is_past_the_end(self, slug: str, number: int, error: BaseException | None) -> bool:
        """Whether we asked only to find a listing's end, or whether it is still there at all."""
        if number == 1:
            return slug in self.roll.unlinked and (is_gone(error) or isinstance(error, Unreadable))
        return is_gone(error) and number > self.planner.areas[slug].promised

    def _browser_may_help(self, request: Request, error: BaseException | None) -> bool:
        """Not with a FetchError: it is final, and a challenge has been to the browser already."""
        has_browser = self.settings.getint("BROWSERS") > 0 and "cause" not in request.meta
        return has_browser and not is_gone(error) and not isinstance(error, FetchError)

    def _settled(self, meta: dict[str, Any]) -> None:
        self._mopping_up -= "cause" in meta

    def _listing_url(self, slug: str, number: int) -> str:
        linked = self._linked_pages.get((slug, number))
        return linked or self.directory.listing_url(self._place, slug, number)


def _has_strayed(response: Response, area: str) -> bool:
    """Whether a passing redirect has led away from the area's listing."""
    if response.url == response.meta["asked"] or is_moved_for_good(response):
        return False
    return area not in re.split("[/?&=]", unquote(response.url))


class Unreadable(IgnoreRequest):
    """A page came, but not the one that was asked for."""

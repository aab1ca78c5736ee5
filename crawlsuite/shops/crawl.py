"""One crawl of a shop, without the network: answers go in, and leads and products come out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from crawlsuite.extract.urls import belongs_to, is_web_url
from crawlsuite.shops.collector import Collector, Reading
from crawlsuite.shops.discovery.addresses import FIRST, place_of, worth_visiting
from crawlsuite.shops.discovery.frontier import Frontier
from crawlsuite.shops.discovery.scope import Scope
from crawlsuite.shops.discovery.shortcut import Shortcut
from crawlsuite.shops.discovery.way import Answer, Home, Lead, Way
from crawlsuite.shops.pinned.watch import SelectorWatch
from crawlsuite.shops.rows import Stored
from crawlsuite.shops.survey import Found, Outcome, Survey
from crawlsuite.shops.visit import Visit

Result = Lead | Found

_LEAST_ON_A_SHELF = 3  # Any page may advertise a product or two.


class Landing(NamedTuple):
    """Where a lead has ended, which after a redirect is another address."""

    url: str
    is_permanent: bool


class ShopCrawl:
    def __init__(
        self,
        survey: Survey,
        stored: Stored,
        watch: SelectorWatch,
        checkpoint: Callable[[str, Reading | None], None],
    ) -> None:
        self._survey, self._stored, self._watch = survey, stored, watch
        self._checkpoint = checkpoint
        self.collector = Collector(survey, stored, watch)
        self.frontier = Frontier(survey, self.collector)
        self.sites: list[str] = []  # The addresses that are this shop's.
        self._scope: Scope | None = None
        self._detours: dict[str, Landing] = {}
        self._shelves: set[str] = set()
        self._cut: dict[str, str] = {}  # Pages read without their frame: as asked, and as served.

    def resume(self, asked: str, reading: Reading) -> Iterator[Found]:
        self._survey.is_resumed = True
        self._redirected(asked, reading.url)
        self.collector.consensus.hear_cards(reading.page.cards)
        return self._take(asked, reading)

    def enter(
        self,
        visit: Visit,
        ways: Sequence[type[Way]],
        sitemaps: list[str],
        allows: Callable[[str], bool],
        is_quick: bool,
    ) -> Iterator[Result]:
        """Take in the home page."""
        self._survey.is_shop_up = True
        self.sites.append(visit.url)
        self._scope = Scope(visit, self._survey)
        home = Home(visit, self._scope, self._stored, self._watch, sitemaps, allows, is_quick)
        *finders, last = (way(self._survey, home) for way in ways)
        if is_quick:
            self.shortcut = Shortcut(self._survey, home, self.collector.so_far)
            finders.append(self.shortcut)
        self.frontier.ways = [*finders, last]
        self._shelves.add(self._survey.key(visit.url))
        self.collector.skip(visit.url)
        yield from self._show_to_ways(Lead(visit.url), visit)
        yield from self.frontier.more()

    def read_page(self, lead: Lead, visit: Visit, landing: Landing) -> Iterator[Result]:
        """Take in a page that may be a product's."""
        is_redirected = self._redirected(lead.url, visit.url)
        if self.collector.has_read(visit.url):
            return self.withdrawn(lead, landing)
        if not lead.is_check and self._scope and self._scope.expels(visit):
            return None
        is_expected = lead.is_product and not is_redirected
        if reading := self.collector.read(visit, is_expected=is_expected):
            self._checkpoint(lead.url, reading)
            yield from self._take(lead.url, reading)
        if not visit.best.is_product:
            if self._is_a_shelf(lead, visit):
                self._shelves.add(self._survey.key(visit.url))
            self.withdrawn(lead, landing)
        yield from self._show_to_ways(lead, visit)
        return None

    def read_again(self) -> list[Lead]:
        """Cutting the frame has changed one page's values, and so may have changed any other's."""
        cut, self._cut = self._cut, {}
        if cut:
            self.collector.retract(cut.values())
        for asked in cut:
            self._checkpoint(asked, None)
        return [self.frontier.again(url) for url in cut.values()]

    def _take(self, asked: str, reading: Reading) -> Iterator[Found]:
        if reading.is_cut:
            self._cut[asked] = reading.url
        return self.collector.take(reading)

    def read_source(self, lead: Lead, answer: Answer) -> Iterator[Result]:
        """Take in a feed's, a sitemap's or a listing's page."""
        assert lead.reader
        for step in lead.reader.read(lead, answer):
            if isinstance(step, Lead):
                yield from self.frontier.admit([step])
            elif not self.collector.has_read(url := step.products[0].url.partition("#")[0]):
                yield from self.collector.take(Reading(url, step))

    def wants(self, lead: Lead, url: str) -> bool:
        is_ours = lead.reader or url == lead.url or self.is_ours(url)
        if self._scope and not (lead.reader or lead.is_check) and self._scope.is_foreign(lead.url):
            return False
        return bool(is_ours) and self.frontier.wants(lead, url)

    def is_ours(self, url: str) -> bool:
        return any(belongs_to(url, site) for site in self.sites)

    def withdrawn(self, lead: Lead, landing: Landing) -> None:
        """The lead has led to no new product: to a page read before, or to none of the shop's."""
        is_redirected = not self.is_ours(landing.url) or self._redirected(lead.url, landing.url)
        if is_redirected:
            self._detours[lead.url] = landing
        if lead.is_further_page and place_of(landing.url)[1] == FIRST != place_of(lead.url)[1]:
            for way in self.frontier.ways:
                way.gone(lead)

    def gone(self, lead: Lead) -> None:
        self._survey.record(lead.url, Outcome.GONE)
        self.collector.duplicates.learn(lead.url, None)
        for way in self.frontier.ways:
            way.gone(lead)

    def forbidden(self, lead: Lead) -> None:
        if lead.is_further_page:
            self._survey.forbidden_listings.append(lead.url)
        elif self.is_known_product(lead):
            self._survey.forbidden_products.append(lead.url)

    def is_known_product(self, lead: Lead) -> bool:
        return not lead.reader and (lead.is_product or self.collector.is_stored(lead.url))

    def is_unlisted(self, lead: Lead) -> bool:
        """Whether it is a stored product to which nothing in the shop leads any more."""
        is_listed = self._survey.key(lead.url) in self._survey.listed
        return lead.is_check and self._survey.is_whole_shop and not is_listed

    def without_product(self, urls: Iterable[str]) -> tuple[dict[str, str], list[str]]:
        """Of the pages that the user has named: those that fail, with the cause, and notes.

        The hub names every matched row each time, and cannot delete one. So a row that stays
        without its page, having been uploaded or matched by hand, is no failure.
        """
        causes = {u: cause for u in urls if self.is_ours(u) and (cause := self._why_no_product(u))}
        rows = (*self._stored.rows, *self._stored.uploads.values()) if causes else ()
        pages = filter(is_web_url, (row.page for row in rows if row.id))
        kept = {self._survey.key(page) for page in pages if self.is_ours(page)}
        failed = {url: cause for url, cause in causes.items() if self._survey.key(url) not in kept}
        count = len(causes) - len(failed)
        note = (
            f"{count} loaded or hand-matched products have no page. Their rows stay as they were."
        )
        return failed, [note] * bool(count)

    def _why_no_product(self, url: str) -> str | None:
        """A stored product's page is for the judge to decide."""
        outcome = self._survey.outcome(self._survey.key(url))
        if self.collector.is_stored(url) or not (outcome or url in self._detours):
            return None
        if self._survey.reached(self._survey.key(url)):
            return None
        is_gone = outcome is Outcome.GONE and url not in self._detours
        return "the page does not exist" if is_gone else "not a product page"

    def conclude(self) -> list[str]:
        """Complete the survey. Returns notes on how it was made."""
        survey, duplicates = self._survey, self.collector.duplicates
        for url, found in duplicates.spared().items():
            survey.lead(url, found)
        self.collector.conclude()
        for url, landing in self._detours.items():
            self._judge_redirect(url, landing)
        for way in self.frontier.ways:
            way.conclude()
        notes = [note for way in self.frontier.ways for note in way.notes]
        return notes + [duplicates.summary()] * bool(duplicates.spared())

    def _judge_redirect(self, url: str, landing: Landing) -> None:
        """Shops send a dropped product's visitors to its section. A login or a notice is none."""
        survey, key = self._survey, self._survey.key(url)
        target = survey.key(landing.url) if self.is_ours(landing.url) else None
        if survey.reached(key):
            return
        is_notice = survey.outcome(target or "") is Outcome.NOTICE
        if not is_notice and (landing.is_permanent or target in self._shelves):
            survey.record(url, Outcome.GONE)
        elif self.collector.is_stored(url) or key in survey.promised or is_notice:
            survey.detours.append(url)

    def _is_a_shelf(self, lead: Lead, visit: Visit) -> bool:
        if self._survey.key(lead.url).startswith(f"{self._survey.key(visit.url)}/"):
            return True
        if not worth_visiting(visit.url):
            return False
        if len(visit.cards) >= _LEAST_ON_A_SHELF:
            return True
        links = visit.document.links(visit.document.select("a[href]"))
        return sum(map(self.collector.is_stored, links)) >= _LEAST_ON_A_SHELF

    def _redirected(self, asked: str, landed: str) -> bool:
        key, target = self._survey.key(asked), self._survey.key(landed)
        if key != target:
            self._survey.redirects[key] = target
            self.collector.skip(asked)
        return key != target

    def _show_to_ways(self, lead: Lead, visit: Visit) -> Iterable[Lead]:
        if visit.page.cards:
            self.collector.consensus.hear_cards(visit.page.cards)
        for way in self.frontier.ways:
            yield from self.frontier.admit(way.see(lead, visit))

"""A shop with selectors for them: its categories, their pages, and the sitemap for any gap."""

from collections.abc import Callable, Iterable, Iterator

from crawlsuite.extract.urls import on_site, page_key
from crawlsuite.shops.discovery.addresses import FIRST
from crawlsuite.shops.discovery.paging import Pagers
from crawlsuite.shops.discovery.sitemaps import Sitemaps
from crawlsuite.shops.discovery.way import Answer, Home, Lead, Miss, Way
from crawlsuite.shops.pinned.listings import read_categories, read_listing
from crawlsuite.shops.survey import Survey

MAX_LISTINGS = 50_000


class PinnedListings(Way):
    def __init__(self, survey: Survey, home: Home) -> None:
        super().__init__(survey, home)
        self._pagers = Pagers(survey, home.visit.selectors.page_param)
        visit, self._asked = home.visit, set[str]()
        self._categories = on_site(
            read_categories(visit.html, visit.url, visit.selectors), visit.url
        )
        home.watch.record(visit, ["categories"], [] if self._categories else ["categories"])

    def leads(self) -> Iterator[Lead]:
        return self._listings(self._categories)

    def read(self, lead: Lead, answer: Answer) -> Iterator[Lead]:
        visit = answer.visit
        listing = read_listing(visit.html, visit.url, visit.selectors)
        products, pages = (on_site(urls, visit.url) for urls in (listing.products, listing.pages))
        unmatched = ["products"] * (not products) + ["pager"] * listing.pager_broken
        self.home.watch.record(visit, ["products"], unmatched)
        if not products and (visit.says_outage or "href" not in visit.html):
            self.survey.doubt("a page amid a listing shows nothing", visit.url)
        # But for its signals, a pinned shop has no need of the general reader.
        if self.home.is_quick or self.home.stored.notebook.notes:
            self.survey.hear_cards(visit.general_cards)
        for url in products:
            self.survey.mention(url, is_promise=True)
            yield Lead(url, is_product=True)
        # Each page states the same count, and only the slow general reader can find it.
        stated = visit.stated_count if self._pagers.place(lead.url)[1] == FIRST else None
        if self._pagers.record(lead.url, visit, products, stated) is not None:
            yield from self._listings(pages)

    def miss(self, lead: Lead, miss: Miss) -> bool:
        if miss.is_gone and self._pagers.place(lead.url)[1].number:
            self._pagers.record_gone(lead.url)
        elif miss.is_gone:
            self.notes.append(f"The menu links to a page that is gone: {lead.url}")
        return miss.is_gone

    def _listings(self, urls: Iterable[str]) -> Iterator[Lead]:
        for url in urls:
            if url in self._asked or (key := page_key(url)) in self._asked:
                continue
            if len(self._asked) >= 2 * MAX_LISTINGS:
                self.survey.doubt(f"the store has over {MAX_LISTINGS:,} listing pages")
                return
            self._asked |= {url, key}
            if self.home.allows(url):
                yield Lead(url, self)
            else:
                self.survey.forbidden_listings.append(url)


class SitemapsForGaps(Sitemaps):
    """The products that the categories lack. Those may be a chosen few, and then they are all."""

    def read(self, lead: Lead, answer: Answer) -> Iterator[Lead]:
        leads, survey = list(super().read(lead, answer)), self.survey
        extra = [one for one in leads if survey.key(one.url) not in survey.promised]
        if len(extra) > len(survey.promised) and not survey.forbidden_listings:
            self.notes.append("Most of the sitemap is outside the chosen categories, and was left.")
            return (one for one in leads if one.reader)
        return iter(leads)

    def leads(self) -> Iterator[Lead]:
        return super().leads() if self.survey.promised else iter(())

    def choose_pages(self) -> Callable[[str], bool]:
        """A sitemap also lists a shop's news and its terms, but in other sections."""
        survey = self.survey
        sections = set(map(_section, survey.promised))
        listings = {
            survey.key(p.url) for one in survey.listings.values() for p in one.pages.values()
        }
        return lambda url: _section(survey.key(url)) in sections and survey.key(url) not in listings


def _section(key: str) -> str:
    """The first folder of a page's path, such as `catalog`. Empty for a page at the top."""
    folders = key.partition("?")[0].strip("/").split("/")[:-1]
    return folders[0] if folders else ""

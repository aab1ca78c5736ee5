"""Any shop's links: cards first, then listings' further pages, then whatever else may list."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute
from crawlsuite.shops.discovery.addresses import (
    Shape,
    is_switch_label,
    narrows,
    shape_of,
    worth_visiting,
)
from crawlsuite.shops.discovery.paging import Pagers
from crawlsuite.shops.discovery.way import Home, Lead, Way
from crawlsuite.shops.survey import FEED, LISTINGS, SITEMAP, Finding, Survey
from crawlsuite.shops.visit import Visit

MAX_DEPTH = 6
MAX_BARREN = 2000  # Pages in a row with no new product, after which the site counts as endless.
_SAMPLE = 300  # The same, where a sitemap has named every product that the listings show.
_SAMPLE_OF_A_SHAPE = 25  # Addresses of one pattern, of which none has led anywhere.


class Links(Way):
    def __init__(self, survey: Survey, home: Home) -> None:
        super().__init__(survey, home)
        self._pagers = Pagers(survey, home.visit.selectors.page_param)
        self._known: dict[str, str | None] = {}  # Each href's address, if it is worth a visit.
        self._met: set[str] = set()
        self._contents: set[Hashable] = set()
        self._carded: set[str] = set()
        self._spellings: dict[tuple[str, str], str] = {}
        self._waiting: list[Lead] = []
        self._is_open = self._has_checked_feed = False
        self._barren = 0
        self._fruitless: Counter[Shape] = Counter()
        self._fruitful: set[Shape] = set()
        self._passed_over: dict[Shape | None, list[Lead]] = defaultdict(list)
        self._fed = 0

    def leads(self) -> list[Lead]:
        is_checked = self.survey.is_feed_counted or SITEMAP in self.survey.sources
        if FEED in self.survey.sources and is_checked and not self._is_open:
            # The home page's cards check the feed. Only if it lacks one are links followed.
            if not self._has_checked_feed:
                self._has_checked_feed = True
                if unread := [lead for lead in self._waiting if self._is_unread_card(lead)]:
                    self._fed = len(self.survey.found)
                    return unread
            if not self._fed or self._fed == len(self.survey.found):
                return []
        self._is_open = True
        leads, self._waiting = self._waiting, []
        for shape in self._fruitful & self._passed_over.keys():
            leads += self._passed_over.pop(shape)
        return leads

    def see(self, lead: Lead, visit: Visit) -> list[Lead]:
        cards = [(card, url) for card in visit.cards if (url := self._card_address(card.url))]
        self.survey.hear_cards(card._replace(url=url) for card, url in cards)
        leads = []
        for card, url in cards:
            key = self.survey.mention(url, is_promise=card.is_main and bool(card.price))
            if key not in self._carded:
                self._carded.add(key)
                leads.append(Lead(url, is_product=bool(card.price), is_guess=not card.is_main))
        is_product, shape = visit.best.is_product, shape_of(visit.url)
        self._barren = 0 if leads or is_product else self._barren + 1
        shelf = [url for card, url in cards if card.is_main and not is_product]
        is_known_listing = (
            lead.is_further_page and self._pagers.place(lead.url)[0] in self.survey.listings
        )
        further: list[str] | None = []
        if shelf or is_known_listing:
            further = self._pagers.record(lead.url, visit, shelf, visit.stated_count)
        if lead.is_further_page and not shelf and self._is_repeat(visit):
            further = None
        depth = 1 if leads else lead.depth + 1
        links = [
            *self._further_pages(further or (), depth),
            *self._links(visit, depth, turns=further is not None),
        ]
        if shelf or is_product or any(shape_of(link.url) != shape for link in links):
            self._fruitful.add(shape)
        else:
            self._fruitless[shape] += 1
        leads += links
        if self._is_open:
            return leads
        self._waiting += leads
        return []

    def wants(self, lead: Lead) -> bool:
        if not lead.is_guess or lead.is_product:
            return True
        shape = shape_of(lead.url)
        if self._barren > MAX_BARREN or (self._barren > _SAMPLE and self.survey.is_sitemap_ahead()):
            self._passed_over[None].append(lead)
        elif self._fruitless[shape] >= _SAMPLE_OF_A_SHAPE and not (
            shape.is_flat or shape in self._fruitful
        ):
            self._passed_over[shape].append(lead)
        else:
            return True
        return False

    def gone(self, lead: Lead) -> None:
        self._fruitless[shape_of(lead.url)] += 1
        if lead.is_further_page:
            self._pagers.record_gone(lead.url)

    def conclude(self) -> None:
        self._weigh_listings()
        if self._is_open:
            also = "from the sitemap and " * (SITEMAP in self.survey.sources)
            self.notes.append(f"Products were found {also}by following links.")
        if (left := self._passed_over.pop(None, None)) and self.survey.is_sitemap_ahead():
            self.notes.append(
                f"The listings were checked by sample: {len(left)} links were not read, after "
                f"{_SAMPLE} pages in a row showed nothing new."
            )
        elif left:
            self.survey.doubt(f"gave up after {MAX_BARREN} pages in a row with no new product")
        if count := sum(map(len, self._passed_over.values())):
            self.notes.append(
                f"{count} links were not read, as a sample of their like led nowhere."
            )

    def _weigh_listings(self) -> None:
        """Side boxes may lead to most products although the listings have broken."""
        survey, has_served = self.survey, LISTINGS in self.home.stored.sources
        shown, found = len(survey.promised), len(survey.found)
        if (shown > (0.3 if has_served else 0.6) * found) if self._is_open else has_served:
            survey.sources.add(LISTINGS)
        else:
            survey.refusals[LISTINGS] = Finding(f"it shows {shown} of {found} products")

    def _is_repeat(self, visit: Visit) -> bool:
        """Past the end of a list whose cards cannot be read, "next" may still go on for ever."""
        content = self._pagers.place(visit.url)[0], hash(visit.text)
        is_repeat = content in self._contents
        self._contents.add(content)
        return is_repeat

    def _is_unread_card(self, lead: Lead) -> bool:
        return lead.is_product and self.survey.key(lead.url) not in self.survey.at

    def _card_address(self, url: str) -> str | None:
        url = self.home.scope.plain(url)
        return url if self.home.scope.holds(url) and worth_visiting(url, is_card=True) else None

    def _further_pages(self, urls: Iterable[str], depth: int) -> Iterator[Lead]:
        for url in urls:
            if url not in self._met and self.home.scope.holds(url):
                self._met.add(url)
                yield Lead(url, is_guess=True, is_further_page=True, depth=depth - 1)

    def _links(self, visit: Visit, depth: int, *, turns: bool) -> Iterator[Lead]:
        listing = self._pagers.place(visit.url)[0]
        own = f"{visit.url.rstrip('/')}/" if visit.best.is_product else None
        for link in visit.document.select("a[href], link[rel~=next]"):
            url = self._address(visit, link)
            if not url or url in self._met or (own and url.startswith(own)):
                continue
            is_further = self._pagers.place(url)[0] == listing
            is_shunned = "nofollow" in attribute(link, "rel") or narrows(url, visit.url)
            if (not turns) if is_further else (is_shunned or depth > MAX_DEPTH):
                continue
            self._met.add(url)
            self.survey.mention(url)
            if self._is_first_spelling(url):
                yield Lead(url, is_guess=True, is_further_page=is_further, depth=depth - is_further)

    def _address(self, visit: Visit, link: LexborNode) -> str | None:
        """A shop's menus are on every page, so each is worked through once."""
        href = attribute(link, "href")
        if href in self._known:
            return self._known[href]
        scope, url = self.home.scope, visit.document.absolute(href)
        is_switch = "hreflang" in link.attrs and scope.is_other_language(
            attribute(link, "hreflang")
        )
        if url and not (is_switch or is_switch_label(link.text(strip=True))):
            url = scope.plain(url)
            url = url if scope.holds(url) and worth_visiting(url) else None
        else:
            url = None
        if href.startswith(("/", "http")):
            self._known[href] = url
        return url

    def _is_first_spelling(self, url: str) -> bool:
        """Filters in a path give the same page in any order."""
        folders, _, query = self.survey.key(url).partition("?")
        first = self._spellings.setdefault((" ".join(sorted(folders.split("/"))), query), url)
        return first == url or not folders.replace("/", "").isalpha()

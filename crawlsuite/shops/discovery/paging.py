"""Records each listing's pages for the judge, and says when to stop turning them."""

import re
from collections.abc import Iterable

from crawlsuite.extract.markup import attribute
from crawlsuite.shops.discovery.addresses import FIRST, ListingName, Place, place_of, plain
from crawlsuite.shops.survey import ListingPage, Survey
from crawlsuite.shops.visit import Visit

_BY_LABEL = "label"


class Pagers:
    def __init__(self, survey: Survey, page_param: str | None) -> None:
        self._survey, self._param = survey, page_param
        # Pages whose addresses follow no known convention: only a pager's numbers give them away.
        self._labelled: dict[str, tuple[ListingName, Place]] = {}

    def place(self, url: str) -> tuple[ListingName, Place]:
        return self._labelled.get(self._survey.key(url)) or place_of(url, self._param)

    def record(self, asked: str, visit: Visit, products: Iterable[str]) -> bool:
        """False if the page shows nothing, or only what another page of its listing does."""
        name, place = self.place(asked)
        if place == FIRST:  # Its pager is that of the address where it landed.
            name, place = self.place(visit.url)
        listing, shown = self._survey.listings[name], frozenset(map(self._survey.key, products))
        is_fresh = bool(shown) and shown not in listing.contents
        listing.contents.add(shown)
        listing.pages[place] = ListingPage(asked, shown, visit.stated_count if shown else None)
        if is_fresh:
            numbered = _numbered_links(visit)
            self._adopt(name, max(place.number, 1), numbered)
            places = (self.place(url) for url in numbered)
            listing.last = max([listing.last, *(at.number for its, at in places if its == name)])
        return is_fresh

    def record_gone(self, url: str) -> None:
        name, place = self.place(url)
        if name in self._survey.listings:
            self._survey.listings[name].pages[place] = ListingPage(url, frozenset(), is_gone=True)

    def _adopt(self, name: ListingName, number: int, numbered: dict[str, int]) -> None:
        """The link with the next number shows how this pager spells its pages."""
        following = [url for url, label in numbered.items() if label == number + 1]
        if not following or any(place_of(url, self._param)[0] == name for url in following):
            return
        for url, label in numbered.items():
            if label > 1 and _pattern(url) == _pattern(following[0]):
                self._labelled.setdefault(self._survey.key(url), (name, Place(label, _BY_LABEL)))


def _numbered_links(visit: Visit) -> dict[str, int]:
    page, numbered = visit.document, {}
    for link in page.select("a[href]"):
        label = link.text(strip=True)
        if label.isdecimal() and len(label) < 6 and (url := page.absolute(attribute(link, "href"))):
            numbered[plain(url)] = int(label)
    return numbered


def _pattern(url: str) -> str:
    return re.sub(r"\d+", "", url)

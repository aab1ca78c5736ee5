"""Records each listing's pages for the judge, and says where they go on."""

import re
from collections.abc import Iterable

from crawlsuite.shops.discovery.addresses import FIRST, ListingName, Place, place_of, plain
from crawlsuite.shops.discovery.controls import Controls, read_controls
from crawlsuite.shops.survey import ListingPage, Survey
from crawlsuite.shops.visit import Visit

_BY_CONTROL = "control"


class Pagers:
    def __init__(self, survey: Survey, page_param: str | None) -> None:
        self._survey, self._param = survey, page_param
        # Pages whose addresses follow no known convention: only their controls give them away.
        self._labelled: dict[str, tuple[ListingName, Place]] = {}

    def place(self, url: str) -> tuple[ListingName, Place]:
        return self._labelled.get(self._survey.key(url)) or place_of(url, self._param)

    def record(
        self, asked: str, visit: Visit, products: Iterable[str], stated_count: int | None
    ) -> list[str] | None:
        """The listing's other pages that this one's controls lead to.

        None if it shows nothing, or only what another page of its listing does.
        """
        name, place = self.place(asked)
        if place == FIRST:  # Its pager is that of the address where it landed.
            name, place = self.place(visit.url)
        listing, shown = self._survey.listings[name], frozenset(map(self._survey.key, products))
        is_fresh = bool(shown) and shown not in listing.contents
        listing.contents.add(shown)
        listing.pages[place] = ListingPage(asked, shown, stated_count if shown else None)
        if not is_fresh:
            return None
        controls = read_controls(visit.document, visit.url)
        self._adopt(name, max(place.number, 1), controls, {*shown, self._survey.key(visit.url)})
        places = {url: self.place(url) for url in (*controls.numbered, *controls.onward)}
        own = {url: at.number for url, (its, at) in places.items() if its == name and at != FIRST}
        listing.last = max([listing.last, *(n for u, n in own.items() if u in controls.numbered)])
        listing.needs_script |= controls.needs_script
        return [url if self._survey.key(url) in self._labelled else plain(url) for url in own]

    def record_gone(self, url: str) -> None:
        name, place = self.place(url)
        if name in self._survey.listings:
            self._survey.listings[name].pages[place] = ListingPage(url, frozenset(), is_gone=True)

    def _adopt(self, name: ListingName, number: int, controls: Controls, others: set[str]) -> None:
        """The control for the next page shows how this pager spells its pages."""
        key = self._survey.key
        following = [url for url, label in controls.numbered.items() if label == number + 1]
        following += [url for url in controls.onward if any(map(str.isdigit, key(url)))]
        following = [url for url in following if key(url) not in others]
        places = (place_of(url, self._param) for url in following)
        if not following or any(its == name and at != FIRST for its, at in places):
            return
        for url, label in ({following[0]: number + 1} | controls.numbered).items():
            if label > 1 and _pattern(url) == _pattern(following[0]):
                self._labelled.setdefault(key(url), (name, Place(label, _BY_CONTROL)))


def _pattern(url: str) -> str:
    return re.sub(r"\d+", "", url)

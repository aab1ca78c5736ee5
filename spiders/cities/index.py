"""The first step of a city's crawl: finding the city, and its practice areas."""

import difflib
import re
from collections.abc import Iterator
from typing import Any

from scrapy import Request
from scrapy.exceptions import UsageError
from scrapy.http import Response
from slugify import slugify
from twisted.python.failure import Failure

from crawlsuite.directory.cities import nearest, read_city
from crawlsuite.directory.source import Place, Source
from crawlsuite.directory.sources.superlawyers import SuperLawyers
from crawlsuite.runs import arguments
from crawlsuite.runs.spider import RunSpider, html_of, is_gone


class CityIndexSpider(RunSpider):
    place: str
    source: type[Source] = SuperLawyers

    def __init__(self, practice_areas: str, base_url: str | None) -> None:
        super().__init__()
        if not hasattr(self, "place"):
            raise TypeError(f"{type(self).__name__} must declare `place`")
        try:
            self.city = read_city(self.place)
        except ValueError as error:
            raise UsageError(str(error)) from None
        self.base_url = arguments.address("base_url", base_url).rstrip("/") if base_url else None
        self.directory = self.source(self.base_url)
        self.named_urls = [self.directory.site]
        self.asked_areas = sorted(filter(None, map(_area_key, re.split("[,;]", practice_areas))))

    def found_areas(self, city_slug: str, areas: list[str]) -> Iterator[Any]:
        raise NotImplementedError

    def spelled(self, city_slug: str) -> Place:
        return Place(city_slug, self.city.state, self.city.state_code)

    def index_requests(self, attempt: int = 0) -> Iterator[Request]:
        """Try each spelling of the city in turn, and last the state's page, for suggestions."""
        if attempt < len(self.city.slugs):
            url = self.directory.city_url(self.spelled(self.city.slugs[attempt]))
            yield self.request(url, self._parse_index, self._index_failed, attempt=attempt)
        elif state_url := self.directory.state_url(self.spelled(self.city.slugs[0])):
            yield self.request(state_url, self._unknown_city, self._unknown_city)
        else:
            self._unknown_city(None)

    def _parse_index(self, response: Response) -> Iterator[Any]:
        asked = self.spelled(self.city.slugs[response.meta["attempt"]])
        place = self.directory.place_at(response.url, asked)
        areas = self.directory.read_areas(html_of(response), place)
        if not areas and response.url != response.meta["asked"]:
            yield from self.index_requests(response.meta["attempt"] + 1)
        elif not areas:
            saved = self.run.save_page("city", response.url, html_of(response))
            self.run.account.problem(f"the city's page links to no practice area; {saved}")
        elif self.asked_areas == ["list"]:
            print("\n".join(f"{area:45} {label}" for area, label in sorted(areas.items())))
        elif chosen := self._choose(areas):
            yield from self.found_areas(place.city, chosen)

    def _index_failed(self, failure: Failure) -> Iterator[Request]:
        meta = failure.request.meta  # type: ignore[attr-defined]
        if is_gone(failure.value):
            yield from self.index_requests(meta["attempt"] + 1)
        else:
            self.run.missed(meta["asked"], failure.value)

    def _unknown_city(self, page: Response | Failure | None) -> None:
        html = html_of(page) if isinstance(page, Response) else ""
        listed = self.directory.read_cities(html, self.spelled(self.city.slugs[0]))
        others = [label for label in nearest(self.city, listed) if label != self.city.label]
        hint = f" Nearest: {'; '.join(others)}" if others else ""
        self.run.refuse(
            f"the directory at {self.directory.site} has no city {self.city.label}.{hint}"
        )

    def _choose(self, areas: dict[str, str]) -> list[str]:
        spellings = {
            _area_key(name): area for area, label in areas.items() for name in (label, area)
        }
        unknown = [asked for asked in self.asked_areas if asked not in spellings]
        for asked in unknown:
            close = [key for key in spellings if asked in key][:5]
            close += difflib.get_close_matches(asked, spellings, 3, 0 if not close else 0.7)
            self.run.refuse(
                f"{self.city.label} has no practice area {asked!r}. Nearest: "
                f"{', '.join(dict.fromkeys(map(spellings.__getitem__, close)))}. "
                "To see them all, use -a practice_areas=list"
            )
        chosen = [] if unknown else [spellings[asked] for asked in self.asked_areas] or areas
        return list(dict.fromkeys(chosen))


def _area_key(text: str) -> str:
    return slugify(text, stopwords=["and"])

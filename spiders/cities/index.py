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
from crawlsuite.directory.sources.listings import read_areas, read_cities
from crawlsuite.runs import arguments
from crawlsuite.runs.spider import RunSpider, html_of, is_gone

SITE = "https://attorneys.superlawyers.com"


class CityIndexSpider(RunSpider):
    place: str

    def __init__(self, practice_areas: str, base_url: str | None) -> None:
        super().__init__()
        if not hasattr(self, "place"):
            raise TypeError(f"{type(self).__name__} must declare `place`")
        try:
            self.city = read_city(self.place)
        except ValueError as error:
            raise UsageError(str(error)) from None
        self.base_url = arguments.address("base_url", base_url).rstrip("/") if base_url else None
        self.site = self.base_url or SITE
        self.named_urls = [self.site]
        self.asked_areas = sorted(filter(None, map(_area_key, re.split("[,;]", practice_areas))))

    def found_areas(self, city_slug: str, areas: list[str]) -> Iterator[Any]:
        raise NotImplementedError

    def index_request(self, attempt: int = 0) -> Request:
        """Try each spelling of the city in turn, and last the state's page, for suggestions."""
        if attempt == len(self.city.slugs):
            url = f"{self.site}/{self.city.state}/"
            return self.request(url, self._unknown_city, self._unknown_city)
        url = f"{self.site}/{self.city.state}/{self.city.slugs[attempt]}/"
        return self.request(url, self._parse_index, self._index_failed, attempt=attempt)

    def _parse_index(self, response: Response) -> Iterator[Any]:
        slug = self.city.slugs[response.meta["attempt"]]
        if moved := re.search(f"/{self.city.state}/([^/?]+)", response.url):
            slug = moved[1]
        areas = read_areas(html_of(response), self.city.state, slug)
        if not areas and response.url != response.meta["asked"]:
            yield self.index_request(response.meta["attempt"] + 1)
        elif not areas:
            saved = self.run.save_page("city", response.url, html_of(response))
            self.run.account.problem(f"the city's page links to no practice area; {saved}")
        elif self.asked_areas == ["list"]:
            print("\n".join(f"{area:45} {label}" for area, label in sorted(areas.items())))
        elif chosen := self._choose(areas):
            yield from self.found_areas(slug, chosen)

    def _index_failed(self, failure: Failure) -> Iterator[Request]:
        meta = failure.request.meta  # type: ignore[attr-defined]
        if is_gone(failure.value):
            yield self.index_request(meta["attempt"] + 1)
        else:
            self.run.missed(meta["asked"], failure.value)

    def _unknown_city(self, page: Response | Failure) -> None:
        listed = read_cities(html_of(page), self.city.state) if isinstance(page, Response) else []
        others = [label for label in nearest(self.city, listed) if label != self.city.label]
        hint = f" Nearest: {'; '.join(others)}" if others else ""
        self.run.refuse(f"the directory at {self.site} has no city {self.city.label}.{hint}")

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

"""The model directory's server."""

import asyncio
import gzip
import random
import re
from collections import Counter
from collections.abc import Callable
from typing import Literal

from aiohttp import web

from crawlsuite.demo.directory import listing, pages
from crawlsuite.demo.directory.areas import page_count, page_of, population
from crawlsuite.demo.directory.people import is_paid, new_uuid, person
from crawlsuite.demo.directory.profile import profile

_SPONSORED = 10
_LISTING = re.compile(r"/([\w-]+)/california/los-angeles/(?:\?page=([1-9]\d{0,5}))?")
_PROFILE = re.compile(r"/california/los-angeles/lawyer/[\w-]+/([\w-]+)\.html(?:\?.*)?")


class City:
    """Los Angeles, as a site. Its attributes may be changed while it serves.

    `areas` is the population, and `hits` counts requests by path and query. `faults` gives such
    an address a status, and `rewrite` edits every page. `ad_only` people are advertised but are
    nobody's result. Without `shows_counts` there is only a link to the next page.
    `past_the_end` is the answer after an area's last page. With `shuffles`, those who pay come in
    a new order at each request.
    """

    def __init__(
        self,
        kind: str = "small",
        seed: int = 0,
        scale: float = 1.0,
        page_kb: int = 0,
        latency: float = 0.0,
    ) -> None:
        self.areas = population(kind, seed, scale)
        self.seed = seed
        self.page_kb = page_kb
        self.latency = latency
        self.hits: Counter[str] = Counter()
        self.faults: dict[str, int] = {}
        self.rewrite: Callable[[str], str] | None = None
        self.ad_only = 0
        self.shows_counts = True
        self.past_the_end: Literal["404", "empty", "first"] = "404"
        self.shuffles = False
        self._rng = random.Random(seed)
        self._gzipped: dict[str, bytes] = {}

    @property
    def people(self) -> set[str]:
        return set(self._advertisers()).union(*self.areas.values())

    @property
    def pages(self) -> int:
        return sum(map(page_count, self.areas.values()))

    def warm(self) -> None:
        """Render every listing now. Later changes to their content are not served."""
        for slug, listed in self.areas.items():
            for number in range(1, page_count(listed) + 1):
                body = _compress(self._listing(slug, number))
                self._gzipped[f"{pages.area_path(slug)}?page={number}"] = body
                self._gzipped.setdefault(pages.area_path(slug), body)

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        address = request.path_qs
        self.hits[address] += 1
        if self.latency:
            await asyncio.sleep(self.latency)
        if status := self.faults.get(address):
            return web.Response(status=status)
        if address == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow: /contact/\n")
        gzips = bool(self.page_kb) and "gzip" in request.headers.get("Accept-Encoding", "")
        if gzips and not self.rewrite and address in self._gzipped:
            return _gzip_response(self._gzipped[address])
        if (html := self._render(address)) is None:
            return web.Response(status=404, text="Page not found")
        if self.rewrite:
            html = self.rewrite(html)
        if gzips:
            return _gzip_response(_compress(html))
        return web.Response(text=html, content_type="text/html")

    def _render(self, address: str) -> str | None:
        if address == "/california/":
            return pages.state()
        if address == pages.CITY_PATH:
            return pages.city_index(self.areas)
        if (match := _LISTING.fullmatch(address)) and match[1] in self.areas:
            slug, number = match[1], int(match[2] or 1)
            if number <= page_count(self.areas[slug]) or self.past_the_end == "empty":
                return self._listing(slug, number)
            return self._listing(slug, 1) if self.past_the_end == "first" else None
        if match := _PROFILE.fullmatch(address):
            slugs = [slug for slug, listed in self.areas.items() if match[1] in listed]
            if slugs or match[1] in self._advertisers():
                return profile(person(match[1]), slugs, self.page_kb // 2)
        return None

    def _listing(self, slug: str, number: int) -> str:
        listed = self.areas[slug]
        paid = list(filter(is_paid, listed))
        if self.shuffles:
            listed = self._rng.sample(paid, len(paid)) + [u for u in listed if not is_paid(u)]
        sponsored = self._sponsored(slug, paid) if number == 1 else []
        view = listing.Listing(
            slug, number, page_count(listed), len(listed), page_of(listed, number), sponsored
        )
        return listing.render(view, shows_counts=self.shows_counts, page_kb=self.page_kb)

    def _sponsored(self, slug: str, paid: list[str]) -> list[str]:
        own = self._advertisers()[list(self.areas).index(slug) :: len(self.areas)]
        pool = paid if len(paid) >= _SPONSORED else self.areas[slug]
        return own + random.Random(slug).sample(pool, len(pool))[: max(0, _SPONSORED - len(own))]

    def _advertisers(self) -> list[str]:
        rng = random.Random(f"advertisers{self.seed}")
        return [new_uuid(rng) for _ in range(self.ad_only)]


def _compress(html: str) -> bytes:
    return gzip.compress(html.encode(), compresslevel=4)


def _gzip_response(body: bytes) -> web.Response:
    headers = {"Content-Encoding": "gzip"}
    return web.Response(body=body, content_type="text/html", charset="utf-8", headers=headers)

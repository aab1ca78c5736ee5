"""Requests of a daily refresh against a full crawl, with true, lying and missing signals."""

import tempfile
from datetime import date, timedelta
from pathlib import Path
from random import Random

from aiohttp import web

from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import WebShop
from scripts.benchmarks.articles import OFFLINE
from scripts.benchmarks.harness import Bench, crawlsuite

PRODUCTS, REPRICED, DAYS = 3000, 60, 4


class DailyShop:
    """A `Site` with no variants, 24 cards a page, and a sitemap if it has dates."""

    def __init__(self, cards: str, dates: str) -> None:
        self.shop, self._stale = WebShop("links", PRODUCTS), WebShop("links", PRODUCTS)
        self._cards, self._dates, self._random = cards, dates, Random(1)
        self._today = date(2020, 1, 1)
        self._changed = {ware.path: self._today for ware in self.shop.products}
        self.requests = 0

    def next_day(self) -> None:
        self._today, self.requests = self._today + timedelta(1), 0
        for ware in self._random.sample(self.shop.products, REPRICED):
            ware.price, ware.old_price = round(ware.price + 0.5, 2), None
            self._changed[ware.path] = self._today

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        self.requests += 1
        if request.path == "/sitemap.xml" and self._dates != "none":
            return web.Response(text=self._sitemap(f"http://{request.host}"))
        is_true = request.path in self._changed or self._cards == "true"
        return await (self.shop if is_true else self._stale)(request)

    def _sitemap(self, origin: str) -> str:
        days = self._changed if self._dates == "true" else dict.fromkeys(self._changed, self._today)
        entries = (f"<url><loc>{origin}{p}</loc><lastmod>{days[p]}</lastmod></url>" for p in days)
        return f"<urlset>{''.join(entries)}</urlset>"


def run(bench: Bench) -> None:
    for cards, dates in ("true", "none"), ("stale", "true"), ("stale", "always today"):
        site, folder = DailyShop(cards, dates), Path(tempfile.mkdtemp(dir=bench.folder))
        with serve(site) as address:
            command = crawlsuite("crawl", "store", *OFFLINE, url=address, quick=1)
            for day in range(1, DAYS + 1):
                site.next_day()
                label = f"cards {cards}, dates {dates}, day {day}"
                done = bench.time(label, command, repeat=1, folder=folder)
                stored = dict(done.rows("SELECT url, price FROM products"))
                wrong = sum(stored.get(address + w.path) != w.price for w in site.shop.products)
                print(f"  -> {site.requests / PRODUCTS:.3f} requests a product, {wrong} wrong")

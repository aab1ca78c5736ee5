"""Runs the real shop spider and its ledger in this process, with a function in place of a site.

A crawl takes milliseconds, so a test can afford hundreds. A site takes a path and the request's
cookie jar (a dict that it may change), and returns a page, a status, or a `Redirect`.
"""

import asyncio
import heapq
import math
from collections import defaultdict
from itertools import count
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import urljoin

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse
from scrapy.settings import Settings
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawlsuite.middlewares.errors import Duplicate
from crawlsuite.runs.account import Account
from crawlsuite.runs.run import Run
from crawlsuite.shops import readers
from crawlsuite.shops.judge.judge import judge
from crawlsuite.shops.judge.parts import parts_of
from crawlsuite.shops.judge.ruling import HOLDS
from crawlsuite.shops.queries.products import load_store
from crawlsuite.shops.queries.rulings import carry_out
from crawlsuite.shops.survey import Found, Survey
from crawlsuite.storage.database import db, transaction
from spiders.stores.any_store import AnyStore

SITE = "https://shop.example"
MAX_REDIRECTS = 20

readers._BUSY = math.inf  # Or the machine's load would decide which process reads a page.


class Redirect(NamedTuple):
    to: str
    status: int = 301


class OfflineRun:
    missed = Run.missed

    def __init__(self):
        self.account, self.done, self.is_trial = Account(), {}, False

    def checkpoint(self, key, value):
        pass

    def save_page(self, name, url, html):
        return url

    def stop(self, reason):
        pass


class Crawl:
    """`cut_after` ends it after so many requests, as Ctrl-C would. `done` are checkpoints."""

    def __init__(self, site, cut_after=None, done=None, **arguments):
        self.site, self.asked, self.items = site, [], []
        self._queue, self._order, self._jars = [], count(), defaultdict(dict)
        self._spider = spider = AnyStore(**{"url": SITE, **arguments})
        spider.settings = Settings({"SHOP_PLATFORMS": True, "BROWSERS": 0})
        spider.crawler = SimpleNamespace(get_downloader_middleware=lambda kind: None)
        spider.run = OfflineRun()
        spider.run.done = done or {}
        self.account = spider.run.account
        ledger = spider.open_ledger(spider.run)
        spider.prepare()
        with transaction():
            ledger.begin()
        self.is_finished = asyncio.run(self._crawl(cut_after))
        with transaction():
            ledger.write(self.items)
            if self.is_finished:
                spider.conclude()
            ledger.end(self.is_finished)
        self.is_complete = self.is_finished and not self.account.problems
        self.said = "\n".join(self.account.lines())

    async def _crawl(self, cut_after):
        await self._take(self._spider.start())
        while self._queue:
            if cut_after is not None and len(self.asked) >= cut_after:
                return False
            await self._take(self._fetch(heapq.heappop(self._queue)[-1]))
            if not self._queue:
                await self._take(self._spider.follow_up())
        await self._take(self._spider.last_items())
        return True

    async def _take(self, outputs):
        if hasattr(outputs, "__aiter__"):
            outputs = [output async for output in outputs]
        for output in outputs or ():
            if isinstance(output, Request):
                heapq.heappush(self._queue, (-output.priority, next(self._order), output))
            elif fault := output.fault():
                self.account.drop(fault)
            else:
                self.items.append(output)

    def _fetch(self, request):
        for _ in range(MAX_REDIRECTS):
            if not self._spider.still_wanted(request):
                return self._fail(request, Duplicate())
            self.asked.append(path := request.url.removeprefix(SITE) or "/")
            jar = self._jars[request.meta.get("cookiejar")]
            cookies = dict(jar)
            answer = self.site(path, cookies)
            headers = {"Set-Cookie": "any=1"} if cookies != jar else {}
            if not request.meta.get("dont_keep_cookies"):
                jar.update(cookies)
            if not isinstance(answer, Redirect):
                break
            reasons = [*request.meta.get("redirect_reasons", []), answer.status]
            urls = [*request.meta.get("redirect_urls", []), request.url]
            meta = request.meta | {"redirect_reasons": reasons, "redirect_urls": urls}
            request = request.replace(url=urljoin(request.url, answer.to), meta=meta)
        else:
            return self._fail(request, IgnoreRequest("max redirections reached"))
        if isinstance(answer, str) and (etag := getattr(self.site, "etag", None)):
            headers["ETag"] = tag = etag(path, answer)
            if request.headers.get("If-None-Match") == tag.encode():
                answer = 304
        status, body = (answer, "") if isinstance(answer, int) else (200, answer)
        response = HtmlResponse(
            request.url, status, headers, body, request=request, encoding="utf-8"
        )
        return (
            request.callback(response)
            if status == 200
            else self._fail(request, HttpError(response))
        )

    def _fail(self, request, error):
        failure = Failure(error)
        failure.request = request
        return request.errback(failure)


def stored_prices():
    """By page. A page's variants share their price in the model shop."""
    rows = db.execute_sql("SELECT url, price FROM products").fetchall()
    return {url.partition("#")[0]: price for url, price in rows}


def store_pages(store_id, *products, is_finished=False, accepted=HOLDS):
    """As a crawl of just these products' pages would."""
    survey = Survey(is_whole_shop=False)
    survey.is_finished = is_finished
    for product in products:
        survey.add(Found(product.url, [product]))
    stored = load_store(store_id)
    ruling = judge(stored, survey, accepted)
    carry_out(store_id, parts_of(stored, ruling))
    return ruling

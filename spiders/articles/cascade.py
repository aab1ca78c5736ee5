"""One article's way down the tiers: plain fetch, browser, description, crawler API."""

import asyncio
import json
import logging
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from crawlsuite.articles.addresses import is_home, led_astray
from crawlsuite.articles.reading.outcome import Reading
from crawlsuite.articles.soft_404s import Original
from crawlsuite.articles.workers import readers
from crawlsuite.extract.markup import clean
from crawlsuite.items import Article, Method
from crawlsuite.middlewares.errors import Forbidden, Refused, describe
from crawlsuite.middlewares.media import NotADocument
from crawlsuite.redact import redact
from crawlsuite.runs import arguments
from crawlsuite.runs.spider import is_gone
from crawlsuite.runs.workers import ReadingFailed
from crawlsuite.storage.timestamps import timestamp
from spiders.articles.stand_ins import StandIns

logger = logging.getLogger("articles")

TEASER = "only a paywall's teaser"


class LedAstray(Exception):
    """Sites give another page for a story that they have taken down, or will not show."""


NOT_TO_BE_READ = Forbidden, Refused, NotADocument, LedAstray


class Cascade:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, settings = crawler, crawler.settings
        self.timeout = arguments.seconds("ARTICLE_TIMEOUT", settings["ARTICLE_TIMEOUT"])
        api = settings["CRAWLER_API_URL"]
        self.api_url = api and arguments.address("CRAWLER_API_URL", api)
        self._api_token = settings["CRAWLER_API_TOKEN"]
        self._readers = readers()
        self._stand_ins = StandIns(self._read_aside)

    @property
    def page_meta(self) -> dict[str, Any]:
        limit = self.timeout
        return {"download_timeout": limit, "retry_budget": limit, "documents_only": True}

    async def read(self, function: str, *args: Any) -> Any:
        return await self._readers.call(self.timeout, function, *args)

    async def complete(
        self, article: Article, address: str, page: Response | BaseException
    ) -> list[str]:
        """Fill in an article from the outcome of its plain fetch. Returns its other addresses."""
        reasons: list[str] = []
        addresses: list[str] = []
        article.fetched_at = timestamp()
        try:
            addresses = await self._from_site(article, address, page, reasons)
        except Exception as error:
            reasons.append(_reason(error))
            if isinstance(error, NOT_TO_BE_READ) or is_gone(error):
                article.error = reasons[-1]
                return []
        if not article.content and article.description:
            logger.info("  📝 Switching to: meta description, for %s", article.url)
            article.method = "meta"
        elif not article.content and self.api_url:
            logger.info("  🕷️  Switching to: Crawler Fallback, for %s", article.url)
            try:
                reading = await self.read("read_markdown", await self._ask_api(address))
                _take(article, reading, "crawler_api")
                reasons.append(f"crawler API: {reading.problem}")
            except Exception as error:
                reasons.append(f"crawler API: {_reason(error)}")
        article.error = None if article.content else redact("; ".join(dict.fromkeys(reasons)))
        article.error = TEASER if article.is_teaser else article.error
        return addresses if article.content else []

    async def _from_site(
        self, article: Article, address: str, page: Response | BaseException, reasons: list[str]
    ) -> list[str]:
        if isinstance(page, BaseException):
            # A Rust library's panic is no Exception. Let out of a callback, it hangs the crawl.
            raise page if isinstance(page, Exception) else ReadingFailed(describe(page))
        assert page.request
        reading = await self._read_into(article, address, page, reasons)
        if reading.needs_browser and not reading.content:
            meta = self.page_meta | {"render": True, "dont_retry": True, "article": article}
            try:
                rendered = await self._download(
                    Request(page.request.url, NO_CALLBACK, meta=meta, dont_filter=True)
                )
            except NOT_TO_BE_READ:
                raise
            except Exception as error:
                raise ReadingFailed(f"browser: {_reason(error)}") from error
            reading = await self._read_into(article, address, rendered, reasons)
        return [url for url in (page.request.url, reading.canonical) if url and not is_home(url)]

    async def _read_into(
        self, article: Article, address: str, page: Response, reasons: list[str]
    ) -> Reading:
        reading = await self._reading_of(page)
        if place := led_astray(address, page.url, is_dated=bool(reading.date)):
            raise LedAstray(f"it leads to {place}")
        rendered = "browser" in page.flags
        if place := await self._stand_ins.place_shown(page.url, reading, rendered=rendered):
            raise LedAstray(f"it shows {place}")
        _take(article, reading, "browser" if rendered else "fetch")
        if reading.problem:
            logger.info("  ⚠️  %s: %s", article.url, reading.problem)
            reasons.append(reading.problem)
        return reading

    async def _reading_of(self, page: Response) -> Reading:
        content_type = (page.headers.get("Content-Type") or b"").decode("latin-1")
        reading: Reading = await self.read("read_page", page.body, content_type, page.url)
        return reading

    async def _read_aside(self, address: str, render: bool) -> Original | None:
        """A page that is wanted only as evidence. One that fails is none."""
        meta = self.page_meta | {"render": render, "dont_retry": True}
        try:
            page = await self._download(Request(address, NO_CALLBACK, meta=meta, dont_filter=True))
            return Original(page.url, await self._reading_of(page))
        except Exception:
            return None

    async def _ask_api(self, address: str) -> str:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if self._api_token:
            headers["Authorization"] = f"Bearer {self._api_token}"
        # It is the user's own service: one attempt, with no proxy, and the token goes nowhere else.
        switches = (
            "housekeeping",
            "dont_retry",
            "dont_redirect",
            "dont_obey_robotstxt",
            "dont_proxy",
        )
        meta: dict[str, Any] = dict.fromkeys(switches, True)
        meta |= {"download_timeout": self.timeout, "download_slot": "crawler API", "proxy": None}
        body = json.dumps({"url": address})
        request = Request(
            self.api_url, NO_CALLBACK, method="POST", headers=headers, body=body, meta=meta
        )
        response = await self._download(request)
        try:
            answer = dict(json.loads(response.body))
        except (ValueError, TypeError, RecursionError):
            raise ReadingFailed("its answer is not a JSON object") from None
        if not answer.get("success") or not isinstance(answer.get("markdown"), str):
            error = clean(redact(str(answer.get("error") or "it gave no text"))[:200])
            raise ReadingFailed(error)
        return str(answer["markdown"])

    async def _download(self, request: Request) -> Response:
        try:
            response = await self._crawler.engine.download_async(request)
        except asyncio.CancelledError:  # Scrapy would wait for ever on a cancelled callback.
            raise ReadingFailed("the crawl was stopped") from None
        if not 200 <= response.status < 300:
            raise HttpError(response)
        return response


def _take(article: Article, reading: Reading, method: Method) -> None:
    """A tier that finds the text overrules what the earlier ones said of the page."""
    for name in ("title", "description", "author", "date"):
        earlier, found = getattr(article, name), getattr(reading, name)
        setattr(article, name, (found or earlier) if reading.content else (earlier or found))
    if reading.content:
        article.content, article.method = reading.content, method
        article.markdown, article.language = reading.markdown, reading.language
        article.is_teaser = reading.is_teaser


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, ReadingFailed | LedAstray) else describe(error)

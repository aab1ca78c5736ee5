"""What the article spiders share: a lane for each host, the log, and the account."""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.articles.lanes import Lanes
from crawlsuite.articles.ledger import ArticleLedger
from crawlsuite.articles.versions import better_of, is_final
from crawlsuite.extract.urls import as_typed, site_of
from crawlsuite.items import Article
from crawlsuite.middlewares.errors import Blocked
from crawlsuite.middlewares.fallback import browser_needed
from crawlsuite.runs import arguments
from crawlsuite.runs.run import Run
from crawlsuite.runs.spider import RunSpider
from spiders.articles.cascade import Cascade

logger = logging.getLogger("articles")

Output = Request | Article

DOCUMENTS_ONLY = "crawlsuite.middlewares.media.DocumentsOnly"
METHOD_LABELS = {
    "fetch": "Default Fetch",
    "browser": "Browser",
    "meta": "meta description",
    "crawler_api": "Crawler Fallback",
}


class ArticleSpider(RunSpider):
    ledger: ArticleLedger
    cascade: Cascade
    _lanes: Lanes[tuple[Article, str]]
    tolerates_gaps = True

    def __init__(self) -> None:
        super().__init__()
        self.named_urls: list[str] = []
        self.total = self.under_way = 0
        self._methods: Counter[str] = Counter()
        self._logged: set[tuple[str, str]] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        spider.cascade = Cascade(crawler)
        spider.named_urls += filter(None, [spider.cascade.api_url])
        per_host = arguments.count("ARTICLE_BATCH_SIZE", settings["ARTICLE_BATCH_SIZE"]) or 1
        spider.suggest("CONCURRENT_REQUESTS_PER_DOMAIN", per_host)
        spider.suggest("CONCURRENT_REQUESTS", 100)
        settings["DOWNLOADER_MIDDLEWARES_BASE"].set(DOCUMENTS_ONLY, 595, "addon")
        per_host = min(per_host, settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        spider._lanes = Lanes(per_host, settings.getint("CONCURRENT_REQUESTS"))
        settings.set("CHALLENGE_TIMEOUT", spider.cascade.timeout, "spider")
        crawler.signals.connect(spider._log_start, signals.request_reached_downloader)
        crawler.signals.connect(spider._log_browser, browser_needed)
        return spider

    def open_ledger(self, run: Run) -> ArticleLedger:
        self.ledger = ArticleLedger(run)
        return self.ledger

    async def get(self, articles: list[Article]) -> AsyncIterator[Output]:
        """Yield each article as it is stored, or else set about fetching it."""
        stored = (
            {} if self.force else await self.ledger.recall([article.url for article in articles])
        )
        for article in articles:
            earlier = stored.get(article.url)
            if earlier and is_final(earlier):
                self.run.account.pages["skipped"] += 1
                self.ledger.remember(article.url, filter(None, [as_typed(article.url)]))
                yield self.finished(better_of(article, earlier), "stored earlier, ")
            elif address := as_typed(article.url):
                self.under_way += 1
                self._lanes.add(site_of(address), (article, address))
                for request in self._due_requests():
                    yield request
            else:
                article.error = "not an http(s) address"
                yield self.finished(article)

    async def parse_article(self, page: Response | Failure) -> AsyncIterator[Output]:
        meta = page.request.meta  # type: ignore[union-attr]
        article: Article = meta["article"]
        outcome = page if isinstance(page, Response) else page.value or Exception()
        addresses = [meta["asked"], *await self.cascade.complete(article, meta["asked"], outcome)]
        for request in self.release(meta["asked"]):
            yield request
        twin = None
        if article.content and not self.needs_own_row(article):
            twin = await self.ledger.earlier_row(article, addresses)
        self.ledger.remember(twin or article.url, addresses, None if twin else article)
        if twin:
            self.total -= 1
            self.run.account.drop("another address of a stored story")
        else:
            self.finished(article, is_blocked=isinstance(outcome, Blocked))
            if self.force or not is_final(article):
                stored = await self.ledger.recall([article.url])
                article = better_of(article, stored.get(article.url))
            yield article
        self.under_way -= 1

    def needs_own_row(self, article: Article) -> bool:
        """If not, it is left out when its story is stored under another address."""
        return True

    def release(self, address: str) -> Iterator[Request]:
        """The request for this address is over, which makes room for others."""
        self._lanes.done(site_of(address))
        return self._due_requests()

    def finished(self, article: Article, remark: str = "", *, is_blocked: bool = False) -> Article:
        self._methods[article.method] += 1
        place = f"{self._methods.total()} of {self.total}"
        if article.method == "none":
            logger.warning("❌ Failed %s: %s (%s)", place, article.url, article.error)
            self.run.account.pages["blocked" if is_blocked else "failed"] += 1
            self.run.account.problem(article.error or "no text", article.url)
        else:
            label, text = METHOD_LABELS[article.method], article.content or article.description
            summary = f"{remark}{label}, {len(text or '')} characters"
            logger.info("✅ Completed %s: %s (%s)", place, article.url, summary)
        if article.is_teaser:
            self.run.account.problem(article.error or "", article.url)
        return article

    def announce(self, total: int) -> None:
        self.total = total
        logger.info(
            "📦 Processing %d articles, %d at a time from a host", total, self._lanes.per_host
        )

    def progress(self) -> str:
        return f"{self._methods.total()} of {self.total} articles"

    def conclude(self) -> None:
        totals = (f"{self._methods[method]} {method}" for method in (*METHOD_LABELS, "none"))
        self.run.account.note(f"Methods: {', '.join(totals)}")
        self.tolerates_gaps = self._methods.total() > self._methods["none"]

    def _due_requests(self) -> Iterator[Request]:
        for article, address in self._lanes.due():
            meta = self.cascade.page_meta
            yield self.request(
                address, self.parse_article, self.parse_article, article=article, **meta
            )

    def _log_start(self, request: Request) -> None:
        self._log_once(request, "📄 %s  🌐 Method: Default Fetch")

    def _log_browser(self, request: Request) -> None:
        self._log_once(request, "  🌐 Switching to: Browser, for %s")

    def _log_once(self, request: Request, line: str) -> None:
        article = request.meta.get("article")
        if article and (line, article.url) not in self._logged:
            self._logged.add((line, article.url))
            logger.info(line, article.url)

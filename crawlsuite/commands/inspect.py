import argparse
from collections.abc import AsyncIterator, Iterator
from dataclasses import asdict

from scrapy import Request, Spider
from scrapy.exceptions import UsageError
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlsuite.cli.base import PlainCommand
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.selectors import Selectors
from crawlsuite.extract.urls import as_typed, site_of
from crawlsuite.middlewares.errors import describe
from crawlsuite.runs import arguments
from crawlsuite.runs.spider import html_of
from crawlsuite.shops.page import ProductPage

WIDTH = 60


class OnePage(Spider):
    name = "inspect"
    url: str
    selectors: Selectors
    page: ProductPage | None = None
    error = "it was interrupted"

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url, errback=self.on_failure, dont_filter=True)

    def parse(self, response: Response) -> Iterator[Request]:
        from crawlsuite.shops.visit import Visit  # Scrapy imports every command at each start.

        use_platforms = self.settings.getbool("SHOP_PLATFORMS")
        self.page = Visit(html_of(response), response.url, self.selectors, use_platforms).best
        if self.page.needs_browser and not response.meta.get("render") and response.request:
            yield response.request.replace(meta=response.meta | {"render": True})

    def on_failure(self, failure: Failure) -> None:
        self.page, self.error = None, describe(failure.value or Exception())


class Command(PlainCommand):
    """Show what is read from one product page, and where each value came from. It stores nothing.

    crawlsuite inspect https://shop.example/products/sencha
    crawlsuite inspect https://gutenberg.ru/catalog/green/sencha/ --store gutenberg
    """

    requires_crawler_process = True

    def syntax(self) -> str:
        return "URL [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--store", metavar="NAME", help="use this store's selectors")
        parser.add_argument("--selectors", metavar="FILE", help="use those in this YAML file")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlsuite.shops.declarations import read_declaration

        if len(args) != 1:
            raise UsageError("Give one product page's address.")
        assert self.crawler_process
        url = arguments.address("URL", as_typed(args[0]) or args[0])
        spiders, store = self.crawler_process.spider_loader, opts.store or site_of(url)
        built_in = store in spiders.list() and getattr(spiders.load(store), "selectors", None)
        selectors = built_in or read_declaration(store, opts.selectors).selectors
        self.settings["LOG_LEVELS"]["scrapy.crawler"] = "WARNING"
        crawler = self.crawler_process.create_crawler(OnePage)
        self.crawler_process.crawl(crawler, url=url, selectors=selectors)
        self.crawler_process.start()
        spider = crawler.spider
        assert isinstance(spider, OnePage)
        if not spider.page:
            raise CrawlsuiteError(f"Could not fetch {url}: {spider.error}")
        _show(spider.page)
        self.exitcode = int(not spider.page.is_product or bool(spider.page.products[0].fault()))


def _show(page: ProductPage) -> None:
    shown, *variants = page.products
    for name, value in asdict(shown).items():
        text = " ".join(value) if isinstance(value, list) else str("" if value is None else value)
        text = text if len(text) <= WIDTH else f"{text[: WIDTH - 1]}…"
        print(f"{name:14}{text or '-':{WIDTH + 2}}{page.sources.get(name, '')}".rstrip())
    for variant in variants:
        size = f"{variant.amount:g} {variant.units}"
        print(f"{'variant':14}{variant.sku}, {size}, {variant.price}, {variant.availability}")
    if page.unmatched:
        print(f"Selectors that matched nothing: {', '.join(sorted(page.unmatched))}")
    if not page.is_product:
        print("This does not look like a product page.")
    elif fault := shown.fault():
        print(f"A crawl would drop it: {fault}.")

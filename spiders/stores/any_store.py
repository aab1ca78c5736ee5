from typing import Any

from scrapy.exceptions import UsageError

from crawlsuite.extract.urls import as_typed, home_of, site_of
from crawlsuite.runs import arguments
from crawlsuite.shops.declarations import read_declaration
from spiders.stores.base import StoreSpider


class AnyStore(StoreSpider):
    """Any shop. Its declarations come from its arguments and its YAML file, if it has one."""

    name = "store"
    keeps_address = True

    def __init__(
        self,
        *,
        url: str | None = None,
        urls: str | None = None,
        store: str | None = None,
        selectors: str | None = None,
        **common: Any,
    ) -> None:
        url = url and arguments.address("url", as_typed(url.strip()) or url)
        first = url or next(iter(arguments.url_list(urls) if urls else ()), None)
        if not (first or store):
            raise UsageError("give a shop's address, such as -a url=https://shop.example")
        self.store = arguments.name("store", store or (first and site_of(first)) or "")
        declared = read_declaration(self.store, selectors)
        self.selectors, self.identity = declared.selectors, declared.identity
        self.concurrency = declared.concurrency
        self.home = url or declared.home or (home_of(first) if first else "")
        super().__init__(urls=urls, base_url=url, **common)

    @classmethod
    def arguments(cls) -> list[str]:
        common = [name for name in StoreSpider.arguments() if name != "base_url"]
        return ["url", "store", "selectors", *common]

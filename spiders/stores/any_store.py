import json
from typing import Any

from scrapy.exceptions import UsageError

from crawlsuite.extract.urls import as_typed, home_of, site_of
from crawlsuite.runs import arguments
from crawlsuite.runs.url_lists import url_list
from crawlsuite.shops.declarations import read_declaration
from crawlsuite.shops.ledger import filed_as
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
        pages = None if urls is None else url_list(urls)  # Once, as the file may be a pipe.
        first = url or (pages[0] if pages else None)
        first = first and arguments.address("urls", first)
        if not (first or store):
            raise UsageError("give a shop's address, such as -a url=https://shop.example")
        self._named, self._first, self._file = store, first, selectors
        declared_home = self._declare(arguments.name("store", store or site_of(first or "")))
        self.home = url or declared_home or (home_of(first) if first else "")
        super().__init__(urls=pages and json.dumps(pages), base_url=url, **common)
        self.errand.selectors_file = selectors

    @classmethod
    def arguments(cls) -> list[str]:
        return [name for name in super().arguments() if name != "base_url"]

    def prepare(self) -> None:
        """The shop may be filed already, under another name or spelling of its address."""
        filed = filed_as(self._named, self._first, self.errand.hub_id)
        if filed and filed[0] != self.store:
            self._declare(filed[0])
        super().prepare()

    def _declare(self, store: str) -> str | None:
        declared = read_declaration(store, self._file)
        self.store, self.selectors, self.identity = store, declared.selectors, declared.identity
        self.concurrency = declared.concurrency
        return declared.home

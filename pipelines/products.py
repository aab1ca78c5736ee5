"""Refreshes a store's rows. Only a crawl with nothing wrong with it removes any."""

from typing import Any

from crawlsuite.coverage.catalogue import SMALL_LOSS, Catalogue, Verdict
from crawlsuite.coverage.markup import NO_PRICE
from crawlsuite.storage import stores
from crawlsuite.storage.products import ProductWriter, stored_items
from pipelines.persist import Persist
from spiders.stores.shop import ShopSpider

ESSENTIAL_SELECTORS = ("categories", "products", "pager", "name", "price")
DETAIL_SELECTORS = {"category": "breadcrumbs"}  # The others share their detail's name.
ACCEPT = "If the store really has changed so, run again with -a accept_shrink=1"


class PersistProducts(Persist[ShopSpider]):
    def begin(self) -> None:
        spider = self.spider
        store = stores.open_store(spider.store, spider.base_url or spider.home)
        self.store_id, spider.hub_id = store.id, store.hub_id
        self.writer = ProductWriter(store.id, keep_details=not spider.accept_shrink)
        self.catalogue = Catalogue(stores.known_products(store.id), spider.identity)
        spider.prepare(store.url, self.catalogue)
        spider.resumed_products = stored_items(store.id, self.catalogue.priced())

    def write(self, items: list[Any]) -> None:
        by_key = {self.catalogue.key(item.url): item for item in items}
        self.account.items.update(self.writer.write(by_key))

    def end(self, finished: bool) -> None:
        self._check_details()
        if finished:
            self._check_selectors()
            if not self.account.problems and not self.spider.max_results:
                self._settle(self.catalogue.verdict(whole_store=self.spider.urls is None))
        if self.account.problems:
            self.account.note("Nothing was removed.")
        stores.close_store(self.store_id, refreshed=finished and not self.account.problems)

    def _check_selectors(self) -> None:
        for name in filter(self.spider.watch.is_broken, ESSENTIAL_SELECTORS):
            self.account.problem(self._unmatched(name))
        if rescued := self.spider.watch.rescued:
            self.account.note(f"{rescued} pages were read by the general reader instead.")
            for name in {"name", "price"} & self.spider.watch.samples.keys():
                if not self.spider.watch.is_broken(name):
                    self.account.note(f"Note that {self._unmatched(name)}")
        is_empty = self.spider.urls is None and not self.catalogue.priced()
        if is_empty and not self.account.problems:
            self.account.problem("no product could be read")
            self._name_suspects()
        if self.catalogue.listings_look_broken:
            cause = f"products that are still on sale are in no listing. {ACCEPT}"
            for url in self.catalogue.still_selling:
                self.account.problem(cause, url)

    def _check_details(self) -> None:
        for detail, lost in self.writer.lost.items():
            if lost > max(SMALL_LOSS, self.writer.had[detail] / 2):
                self.account.problem(
                    f"{lost} products no longer give their {detail}, so they keep the old one. "
                    f"{ACCEPT}"
                )
                if (name := DETAIL_SELECTORS.get(detail, detail)) in self.spider.watch.samples:
                    self.account.problem(self._unmatched(name))

    def _settle(self, verdict: Verdict) -> None:
        if verdict.shrank and not self.spider.accept_shrink:
            self.account.problem(
                f"the catalogue shrank: {verdict.lost} of {verdict.on_sale} products are gone or "
                f"have no price. {ACCEPT}"
            )
            self._name_suspects()
            return
        if verdict.unpriced and NO_PRICE in self.spider.watch.samples:
            self.account.note(f"Stored prices are out of date: {self._unmatched(NO_PRICE)}")
        stores.set_status(self.store_id, verdict.unpriced, "unpriced")
        stores.remove_products(self.store_id, verdict.gone)
        stores.move_products(self.store_id, verdict.moved)
        self.account.items["gone"] += len(verdict.gone)

    def _name_suspects(self) -> None:
        for name in (*ESSENTIAL_SELECTORS, "variants", NO_PRICE):
            if name in self.spider.watch.samples:
                self.account.problem(self._unmatched(name))

    def _unmatched(self, name: str) -> str:
        watch, selectors = self.spider.watch, self.spider.selectors
        field, fault = ("price", "gave no price") if name == NO_PRICE else (name, "matched nothing")
        pages, css = watch.unmatched[name], getattr(selectors, field)
        reader = f"the {field} selector `{css}`" if css else "the general reader"
        return (
            f"{reader} {fault} on {pages} "
            f"page{'s' * (pages > 1)}; {self.spider.run.save_page(name, watch.samples[name])}"
        )

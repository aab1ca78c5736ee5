"""Refreshes a store's rows. Only a crawl with nothing wrong with it removes any."""

from typing import Any

from crawlsuite.items import Product
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.run import Run
from crawlsuite.shops.catalogue import (
    MAX_SHRINK,
    SMALL_LOSS,
    WILD_PRICE_RATIO,
    Catalogue,
    Verdict,
)
from crawlsuite.shops.pinned.watch import NO_PRICE
from crawlsuite.shops.queries import stores
from crawlsuite.shops.queries.products import ProductWriter, stored_items

NOT_A_PRODUCT = "not a product page"
ACCEPT = "If the store really has changed so, run again with -a accept_shrink=1"
ESSENTIAL_SELECTORS = ("categories", "products", "pager", "name", "price")
DETAIL_SELECTORS = {"category": "breadcrumbs"}  # The others share their detail's name.


class ShopLedger(Ledger):
    item_type = Product

    def __init__(self, run: Run) -> None:
        self.spider: Any = run.spider
        self.account = run.account

    def begin(self) -> None:
        spider = self.spider
        store = stores.open_store(spider.store, spider.base_url or spider.home)
        self.store_id, self.hub_to_match = store.id, store.hub_id
        self.writer = ProductWriter(store.id, keep_details=not spider.accept_shrink)
        self.catalogue = Catalogue(stores.known_products(store.id), spider.identity)
        self._wild: dict[str, Product] = {}
        spider.prepare(store.url, self.catalogue)
        spider.resumed_products = stored_items(store.id, self.catalogue.priced())

    def write(self, items: list[Any]) -> None:
        by_key = {self.catalogue.key(item.url): item for item in items}
        wild = [key for key, item in by_key.items() if self.catalogue.is_wild(item)]
        self._wild |= {key: by_key.pop(key) for key in wild}
        self.account.items.update(self.writer.write(by_key))
        for key, item in by_key.items():
            self.catalogue.meet(key, item)

    def end(self, finished: bool) -> None:
        self._settle_wild_prices()
        self._check_details()
        if finished:
            self._check_selectors()
            if not self.account.problems and not self.spider.max_results:
                self._settle(self.catalogue.verdict(whole_store=self.spider.urls is None))
        if self.account.problems:
            self.account.note("Nothing was removed.")
        elif self.spider.new_address and self.catalogue.priced():
            stores.set_address(self.store_id, self.spider.new_address)
        stores.close_store(self.store_id, refreshed=finished and not self.account.problems)

    def _settle_wild_prices(self) -> None:
        """A few are the shop's own doing. Most of the store at once is a misreading."""
        tame = self.account.items["changed"] + self.account.items["unchanged"]
        if len(self._wild) <= max(SMALL_LOSS, tame) or self.spider.accept_shrink:
            self.account.items.update(self.writer.write(self._wild))
            return
        cause = f"most prices moved {WILD_PRICE_RATIO}-fold or more, so the old ones stay. {ACCEPT}"
        for item in self._wild.values():
            self.account.drop("implausible price")
            self.account.problem(cause, item.url)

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
        strays, read = self.account.dropped[NOT_A_PRODUCT], len(self.catalogue.read_urls())
        is_accounted_for = self.account.problems or self.spider.accept_shrink
        if strays > max(SMALL_LOSS, MAX_SHRINK * read) and not is_accounted_for:
            self.account.problem(f"{strays} of {read} product pages show no product. {ACCEPT}")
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
        stores.hand_over(self.store_id, verdict.renamed)
        if renamed := len(verdict.renamed):
            self.account.items.update(new=-renamed, changed=renamed)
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

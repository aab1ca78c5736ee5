"""What a shop's spider and pipelines share: the stored rows, the survey, and at last the ruling."""

from typing import Any

from crawlsuite.items import Product
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.run import Run
from crawlsuite.shops.declarations import keep_declaration
from crawlsuite.shops.errand import Errand
from crawlsuite.shops.judge.judge import judge
from crawlsuite.shops.judge.parts import Part, parts_of
from crawlsuite.shops.judge.ruling import Ruling
from crawlsuite.shops.pinned.watch import SelectorWatch
from crawlsuite.shops.queries import products, signals, stores, takeover, tracking
from crawlsuite.shops.queries.rulings import carry_out
from crawlsuite.shops.rows import UNPRICED
from crawlsuite.shops.signals.lessons import learn
from crawlsuite.shops.signals.notes import SMALL_SHOP
from crawlsuite.shops.survey import Found, Survey
from crawlsuite.storage.database import unlocked


def filed_as(name: str | None, url: str | None, hub_id: int | None) -> tuple[str, int] | None:
    """The selector and hub of the store with this name, or with none given, at this address."""
    store = stores.store_named(name, hub_id) if name else stores.store_at(url or "", hub_id)
    return (store.selector, store.hub_id) if store else None


class ShopLedger(Ledger):
    item_type = Product

    def __init__(self, run: Run, errand: Errand) -> None:
        self._account, self._errand = run.account, errand
        self.watch = SelectorWatch(run.save_page)
        self._passed: dict[str, Product] = {}  # By URL, as the pipelines have left them.
        self._saved: set[str] = set()

    def begin(self) -> None:
        errand = self._errand
        store = stores.open_store(errand.store, errand.address or errand.home, errand.hub_id)
        if errand.urls is None and (pages := tracking.only_pages(store.id)):
            errand.urls = pages
            self._account.note(f"The store is kept to {len(pages)} pages, by `stores add --only`.")
        self.survey = Survey(errand.identity, is_whole_shop=errand.is_whole_shop)
        self._store_id, self.hub_to_match = store.id, store.hub_id
        self.address = errand.address or store.url
        with unlocked():
            self.stored = stored = products.load_store(store.id)
            stored.notebook = signals.load_notebook(store.id)
            stored.watched = signals.watched_products(store.id)
            inherited = takeover.find_inherited(store.id, stored, (store.url, self.address))
        if inherited:
            takeover.take_over(store.id, stored, inherited, self.survey.key)
            self._account.note(f"Took over {len(inherited)} rows that another program had written.")
        stores.flag_as_crawled(store.id)

    def write(self, items: list[Any]) -> None:
        """A refresh waits for the ruling. A first crawl has nothing to damage, and need not."""
        self._passed.update((item.url, item) for item in items)
        if not self.stored.rows:
            batch = Survey(self._errand.identity, is_whole_shop=False)
            batch.key = self.survey.key
            batch.found = [Found(i.url, [i]) for i in items if i.url not in self._saved]
            ruling = judge(self.stored, batch)
            self._carry_out(ruling, self._unsaved_parts(ruling))

    def end(self, finished: bool) -> None:
        account, survey, notebook = self._account, self.survey, self.stored.notebook
        with unlocked():
            survey.is_finished = finished
            survey.has_gap |= bool(finished and self.watch.is_listing_broken())
            survey.keep_only(self._passed)
            ruling = judge(self.stored, survey, self._errand.accepted)
            parts = self._unsaved_parts(ruling)
            is_large = notebook.notes or sum(len(f.products) for f in survey.found) >= SMALL_SHOP
            learnt = learn(notebook, survey) if is_large else None
        self._carry_out(ruling, parts)
        products.remember(self._store_id, ruling.sources, ruling.dead)
        if learnt:
            signals.save_notebook(self._store_id, notebook, learnt)
        self._report(ruling, finished)
        if not account.problems and self._errand.keeps_address and self._saved:
            stores.set_address(self._store_id, self.address)
        if self._saved and not ruling.questions:
            self._keep_selectors()
        stores.close_store(self._store_id, refreshed=finished and not account.problems)

    def _keep_selectors(self) -> None:
        file = None if self._errand.max_results else self._errand.selectors_file
        if file and (note := keep_declaration(self._errand.store, file)):
            self._account.note(note)

    def _unsaved_parts(self, ruling: Ruling) -> list[Part]:
        ruling.writes = [w for w in ruling.writes if w.row.product.url not in self._saved]
        return parts_of(self.stored, ruling)

    def _carry_out(self, ruling: Ruling, parts: list[Part]) -> None:
        self._saved.update(write.row.product.url for write in ruling.writes)
        carry_out(self._store_id, parts)
        self._account.items.update(new=0, changed=0, unchanged=0)
        self._account.items.update(write.outcome for write in ruling.writes)
        self._account.items.update(gone=len(ruling.removals), held=ruling.held.total())

    def _report(self, ruling: Ruling, finished: bool) -> None:
        account, watch = self._account, self.watch
        causes = watch.broken() if finished else []
        causes += watch.behind(ruling.lost_details)
        if ruling.doubts_reading:
            causes += watch.suspects()
        elif UNPRICED in ruling.marks.values():
            ruling.notes += [
                f"Stored prices are out of date: {cause}" for cause in watch.unpriced()
            ]
        if watch.rescued:
            account.note(f"{watch.rescued} pages were read by the general reader instead.")
            ruling.notes += [
                f"Note that {c}" for c in watch.behind(("name", "price")) if c not in causes
            ]
        if ruling.doubles:
            account.note(f"{len(ruling.doubles)} rows repeated another product's, and were merged.")
        for note in ruling.notes:
            account.note(note)
        for text, urls in (*ruling.problems, *((cause, ()) for cause in causes)):
            for url in urls or [None]:
                account.problem(text, url)
        for text, hold in ruling.questions.items():
            account.hold(text, hold)
        if account.problems and not ruling.removals:
            account.note("Nothing was removed.")

"""Notices a redesign: selectors that used to match and no longer do."""

from collections import Counter
from collections.abc import Callable, Collection

from crawlsuite.shops.visit import SELECTED_FIELDS, Visit

NEARLY_ALL = 0.9
NO_PRICE = "unpriced"  # Watched like a selector: the page gave no price, matched or not.
ESSENTIAL = ("categories", "products", "pager", "name", "price")


class SelectorWatch:
    """Counts where each selector matched nothing, and keeps the first such page."""

    def __init__(self, save_page: Callable[[str, str, str], str]) -> None:
        self._save_page = save_page
        self._tried: Counter[str] = Counter()
        self._unmatched: Counter[str] = Counter()
        self._samples: dict[str, Visit] = {}
        self.rescued = 0  # Pages that the general reader read instead.

    def record(self, visit: Visit, tried: Collection[str], unmatched: Collection[str]) -> None:
        self._tried.update(tried)
        self._unmatched.update(unmatched)
        for name in unmatched:
            self._samples.setdefault(name, visit)

    def record_product(self, visit: Visit) -> None:
        unpriced = [NO_PRICE] * (visit.page.products[0].price is None)
        self.record(visit, ["name", "price"], [*visit.page.unmatched, *unpriced])

    def is_broken(self, name: str) -> bool:
        return self._unmatched[name] >= max(1, NEARLY_ALL * self._tried[name])

    def is_listing_broken(self) -> bool:
        return any(map(self.is_broken, ("categories", "products", "pager")))

    def unpriced(self) -> list[str]:
        return self._describe([NO_PRICE])

    def broken(self) -> list[str]:
        return self._describe([name for name in ESSENTIAL if self.is_broken(name)])

    def suspects(self) -> list[str]:
        """For a crawl that has lost many prices: every selector that ever failed."""
        return self._describe([*ESSENTIAL, "variants", NO_PRICE])

    def behind(self, fields: Collection[str]) -> list[str]:
        """The selectors of these fields, where they failed."""
        return self._describe(
            [name for name, its in SELECTED_FIELDS.items() if name in fields or its[0] in fields]
        )

    def _describe(self, names: list[str]) -> list[str]:
        lines = []
        for name in filter(self._samples.__contains__, names):
            visit, pages = self._samples[name], self._unmatched[name]
            field, fault = (
                ("price", "gave no price") if name == NO_PRICE else (name, "matched nothing")
            )
            css = getattr(visit.selectors, field)
            reader = f"the {field} selector `{css}`" if css else "the general reader"
            saved = self._save_page(name, visit.url, visit.html)
            lines.append(f"{reader} {fault} on {pages} page{'s' * (pages > 1)}; {saved}")
        return lines

"""Notices a redesign: selectors that used to match and no longer do."""

from collections import Counter
from collections.abc import Collection
from typing import Generic, TypeVar

Page = TypeVar("Page")

NEARLY_ALL = 0.9
NO_PRICE = "unpriced"  # Watched like a selector: the page gave no price, matched or not.


class SelectorWatch(Generic[Page]):
    """Counts where each selector matched nothing, and keeps the first such page."""

    def __init__(self) -> None:
        self.tried: Counter[str] = Counter()
        self.unmatched: Counter[str] = Counter()
        self.rescued = 0  # Pages that the general reader read instead.
        self.samples: dict[str, Page] = {}

    def record(self, page: Page, tried: Collection[str], unmatched: Collection[str]) -> None:
        self.tried.update(tried)
        self.unmatched.update(unmatched)
        for name in unmatched:
            self.samples.setdefault(name, page)

    def is_broken(self, name: str) -> bool:
        return self.unmatched[name] >= max(1, NEARLY_ALL * self.tried[name])

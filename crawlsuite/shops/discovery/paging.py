"""Notices pagers that do not turn: one with no end, or one that the site ignores."""

from collections import Counter
from collections.abc import Hashable, Iterable


class PagerWatch:
    def __init__(self) -> None:
        self._contents: dict[int, str] = {}  # The first page to show each set of links.
        self._fresh: Counter[Hashable] = Counter()  # A listing's pages that repeated no other.
        self._repeats: dict[Hashable, list[str]] = {}

    def is_repeat(self, listing: Hashable, url: str, links: Iterable[str]) -> bool:
        """Whether another page of this listing had the same links."""
        contents = hash((listing, frozenset(links)))
        if contents not in self._contents:
            self._fresh[listing] += 1
        if is_repeat := self._contents.setdefault(contents, url) != url:
            self._repeats.setdefault(listing, []).append(url)
        return is_repeat

    def stuck_pages(self) -> list[str]:
        """None if any listing turns: they may belong to a second pager, such as the reviews'."""
        if max(self._fresh.values(), default=0) > 1:
            return []
        return [url for urls in self._repeats.values() if len(urls) > 1 for url in urls]

"""Finds folders of any name, such as /europe/, that repeat the whole shop for another market."""

from collections.abc import Callable

from crawlsuite.extract.urls import on_site
from crawlsuite.shops.visit import Visit

_LEAST_REPEATED = 2


class Markets:
    """A section's pages keep the home page's menu. A market's have it under their own folder."""

    def __init__(self, home: Visit, key: Callable[[str], str]) -> None:
        self._key = key
        self._keys: dict[str, str | None] = {}  # Of each link. A menu's are on every page.
        links, folder = self._links(home), self._folder(home.url)
        inside = {path for path in links if path.startswith(f"{folder}/")}
        self._own = folder if 2 * len(inside) > len(links) else ""
        self._menu = {path.removeprefix(self._own) for path in (inside if self._own else links)}
        self._menu.discard("/")
        self._seen = {self._own}
        self._others: set[str] = set()

    def see(self, visit: Visit) -> None:
        if (folder := self._folder(visit.url)) in self._seen:
            return
        if folder == self._key(visit.url).partition("?")[0] and visit.best.is_product:
            return  # That is the product's name, and no folder.
        self._seen.add(folder)
        links = self._links(visit.whole() if visit.whole else visit)

        def repeats(under: str) -> int:
            return sum(under + path in links for path in self._menu)

        if max(repeats(folder), repeats("")) > max(repeats(self._own), _LEAST_REPEATED - 1):
            self._others.add(folder)

    def is_other(self, url: str) -> bool:
        return bool(self._others) and self._folder(url) in self._others

    def _folder(self, url: str) -> str:
        first = self._key(url).partition("?")[0].lstrip("/").partition("/")[0]
        return first and f"/{first}"

    def _links(self, visit: Visit) -> set[str]:
        page = visit.document
        links = page.links(page.select("a[href]"))
        for link in set(links) - self._keys.keys():
            self._keys[link] = next(map(self._key, on_site([link], visit.url)), None)
        return set(filter(None, map(self._keys.get, links)))

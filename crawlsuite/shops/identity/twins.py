"""Within one crawl: whether a page shows a product that another address has shown already."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from crawlsuite.shops.identity.marks import Marks, marks_of, weigh
from crawlsuite.shops.survey import Found

# No mark is enough alone: shops reuse SKUs and names, and point many pages at one canonical link.
_WEIGHTS = {
    "platform_id": (3.0, -3.0),
    "gtin": (2.0, -9.0),
    "sku": (1.0, -9.0),
    "name": (1.0, -3.0),
    "slug": (2.0, 0.0),
    "description": (0.5, -0.5),
    "image": (0.5, -0.5),
    "price": (1.0, -2.0),
}
_SAME_CANONICAL, _OTHER_CANONICAL = 3.0, -2.0
_ENOUGH = 3.0
_COMPARED = 10  # Of the pages that share a mark, the latest. So a common mark costs no time.


class Twins:
    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._bearers: dict[Hashable, list[tuple[Found, Marks]]] = defaultdict(list)

    def first_of(self, found: Found) -> Found:
        """The page that first showed this product, which may be this very one."""
        marks = marks_of(self._key(found.url), found.products)
        signs = [
            self._key(found.canonical or found.url),
            *(("id", value) for value in marks.platform_id),
            *(("gtin", value) for value in marks.gtin),
            (marks.name, marks.sku, marks.slug),
            (marks.name, marks.sku, marks.price, marks.image),
        ]
        for sign in signs:
            for earlier, its_marks in self._bearers.get(sign, [])[-_COMPARED:]:
                if (
                    weigh(marks, its_marks, _WEIGHTS) + self._by_canonical(found, earlier)
                    >= _ENOUGH
                ):
                    return earlier
        for sign in signs:
            self._bearers[sign].append((found, marks))
        return found

    def _by_canonical(self, one: Found, other: Found) -> float:
        if self._key(one.canonical or one.url) == self._key(other.canonical or other.url):
            return _SAME_CANONICAL
        return _OTHER_CANONICAL if one.canonical and other.canonical else 0

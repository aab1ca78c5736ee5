"""From one crawl to the next: which page is each stored product's now, wherever it has moved."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from crawlsuite.shops.identity.marks import Marks, is_priced_alike, marks_of, weigh
from crawlsuite.shops.identity.names import Names, words_of
from crawlsuite.shops.identity.usurpers import is_most, may_be_translated
from crawlsuite.shops.rows import GONE, RETIRED, Row
from crawlsuite.shops.survey import Found, Survey

# What agreeing and differing are worth.
_WEIGHTS = {
    "platform_id": (0.0, -2.0),
    "gtin": (1.0, -5.0),
    "sku": (1.0, -4.5),
    "name": (4.0, 0.0),
    "price": (1.0, 0.0),
    "size": (0.0, -1.5),
}
# What agreeing is worth besides, on a value that no other product has.
_TELLING = {"platform_id": 4, "gtin": 5, "sku": 4.5, "description": 2.5, "image": 2.5, "slug": 2}
_SAME_ADDRESS, _REDIRECTED = 4.0, 3.5
_ENOUGH, _PLAINLY = 3.0, 8.0
_ALIKE, _UNLIKE = 0.8, 0.5
_FEW_CODES = 5
_COMPARED = 20  # A value or word that more pages share leads to none of them.


@dataclass(eq=False, slots=True)
class StoredPage:
    address: str
    rows: list[Row] = field(default_factory=list)

    @property
    def live(self) -> list[Row]:
        return [row for row in self.rows if row.status != GONE]


@dataclass
class Succession:
    heirs: dict[Found, StoredPage] = field(default_factory=dict)
    doubles: dict[StoredPage, Found] = field(default_factory=dict)  # Stored twice, in error.
    undecided: set[Found] = field(default_factory=set)  # May be one whose page was not checked.
    orphans: list[StoredPage] = field(default_factory=list)


def succession(rows: Iterable[Row], survey: Survey) -> Succession:
    pages: dict[Hashable, StoredPage] = {}
    for row in rows:
        address = survey.key(row.page)
        # A gone product whose address another has taken is no variant of that one.
        group = row.key.partition("#")[0] if RETIRED in row.product.url else None
        pages.setdefault((address, group), StoredPage(address)).rows.append(row)
    result, changed = Succession(), []
    for page in pages.values():
        found = survey.at.get(page.address)
        if found and found not in result.heirs and _is_as_it_was(page, found):
            result.heirs[found] = page
        else:
            changed.append(page)
    if changed:
        _Search(list(pages.values()), survey, result).run(changed)
    return result


def _is_as_it_was(page: StoredPage, found: Found) -> bool:
    now = {(product.name, product.sku) for product in found.products}
    return any((row.product.name, row.product.sku) in now for row in page.live)


class _Search:
    def __init__(self, pages: list[StoredPage], survey: Survey, result: Succession) -> None:
        self._pages, self._survey, self._result = pages, survey, result
        self._marks: dict[StoredPage | Found, Marks] = {
            page: marks_of(page.address, [row.product for row in page.live or page.rows])
            for page in pages
        }
        for found in survey.found:
            self._marks[found] = marks_of(survey.key(found.url), found.products)
        live = [page.address for page in pages if page.live]
        left = [key for key in live if key in survey.redirects or key in survey.outcomes]
        # When most addresses change at once, so may anything else, and slighter evidence will do.
        self._is_moving = len(left) > max(2, len(live) / 2)
        read = [found for found in survey.found if not found.confirmed_by]
        self._keeps_language = is_most(sum(found in result.heirs for found in read), len(read))

    def run(self, changed: list[StoredPage]) -> None:
        heirs, survey = self._result.heirs, self._survey
        for is_by_words in (False, True):
            newcomers = [found for found in survey.found if found not in heirs]
            self._pair(self._candidates(changed, newcomers, is_by_words))
            taken = set(heirs.values())
            changed = [page for page in changed if page not in taken]
        self._result.undecided -= heirs.keys()
        for page in changed:
            found = survey.reached(page.address)
            if found in heirs and page.live and self._score(page, found) >= _PLAINLY:
                self._result.doubles[page] = found
            else:
                self._result.orphans.append(page)

    def _candidates(
        self, pages: list[StoredPage], newcomers: list[Found], is_by_words: bool
    ) -> Iterator[tuple[StoredPage, Found]]:
        def signs(marks: Marks) -> list[Hashable]:
            if is_by_words:
                return [word for name in marks.name for word in words_of(name)]
            return [(name, value) for name in (*_TELLING, "name") for value in getattr(marks, name)]

        bearers = defaultdict(list)
        for found in newcomers:
            for sign in signs(self._marks[found]):
                bearers[sign].append(found)
        for page in pages:
            groups = (bearers.get(sign, []) for sign in signs(self._marks[page]))
            near = [found for group in groups if len(group) <= _COMPARED for found in group]
            if reached := self._survey.reached(page.address):
                near.append(reached)
            yield from ((page, found) for found in dict.fromkeys(near))

    def _pair(self, candidates: Iterable[tuple[StoredPage, Found]]) -> None:
        """The best pairs first. Where two fit equally well, neither is taken."""
        heirs, survey = self._result.heirs, self._survey
        by_score = defaultdict(list)
        for page, found in candidates:
            if found not in heirs and (score := self._score(page, found)) >= _ENOUGH:
                by_score[score, bool(page.live)].append((page, found))
        closed: set[StoredPage | Found] = set()
        for (score, is_live), pairs in sorted(by_score.items(), reverse=True):
            pairs = [pair for pair in pairs if closed.isdisjoint(pair)]
            claims = Counter(side for pair in pairs for side in pair)
            for page, found in pairs:
                is_there = survey.reached(page.address) is found
                if found in heirs or not (is_there or claims[page] == claims[found] == 1):
                    continue
                if is_live and score < _PLAINLY and not self._was_checked(page):
                    self._result.undecided.add(found)
                else:
                    heirs[found] = page
            closed.update(claims)

    def _was_checked(self, page: StoredPage) -> bool:
        return bool(self._survey.reached(page.address) or self._survey.outcome(page.address))

    def _score(self, page: StoredPage, found: Found) -> float:
        old, new = self._marks[page], self._marks[found]
        score = weigh(old, new, self._weights)
        is_there = page.address in found.addresses
        if is_there:
            score += _SAME_ADDRESS
        elif self._survey.reached(page.address) is found:
            score += _REDIRECTED
        for name, weight in (_TELLING | {"price": self._is_moving}).items():
            shared = getattr(old, name) & getattr(new, name)
            if any((name, value) in self._telling for value in shared):
                score += 0 if is_there and name == "slug" else weight
        if old.name and new.name and old.name != new.name:
            likeness = self._names.likeness(min(old.name), min(new.name))
            if likeness >= _UNLIKE:
                is_alike = likeness >= _ALIKE
                is_close = is_alike and is_priced_alike(old, new)
                score += is_alike + self._is_moving * (1 + is_close)
            elif is_there and not self._keeps_language and may_be_translated(old, new):
                score -= 1
            elif is_there or not self._is_moving:
                score -= 2.5
        return score

    @cached_property
    def _weights(self) -> dict[str, tuple[float, float]]:
        """A code that has changed throughout the shop says nothing against any one product."""
        weights = dict(_WEIGHTS)
        for name in ("platform_id", "sku"):
            old, new = (
                {value for page in pages for value in getattr(self._marks[page], name)}
                for pages in (self._pages, self._survey.found)
            )
            fewest = min(len(old), len(new))
            if fewest > _FEW_CODES and len(old & new) < fewest / 4:
                weights[name] = (0, 0)
        return weights

    @cached_property
    def _telling(self) -> set[Hashable]:
        """The values that only one stored page and one read page have."""

        def unique(pages: Sequence[StoredPage | Found]) -> set[Hashable]:
            counts = Counter(
                (name, value)
                for page in pages
                for name in (*_TELLING, "price")
                for value in getattr(self._marks[page], name)
            )
            return {sign for sign, count in counts.items() if count == 1}

        return unique(self._pages) & unique(self._survey.found)

    @cached_property
    def _names(self) -> Names:
        names = (name for marks in self._marks.values() for name in marks.name)
        return Names(names, is_whole_shop=self._survey.is_whole_shop)

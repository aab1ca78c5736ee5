"""Finds the stored row that each row of a file updates: by URL, else by SKU, else by name.

Each step goes through both sides again and keeps only keys, to spare memory.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from crawlsuite.loading.identity import Given, Row, is_alike, sku_of
from crawlsuite.shops.queries.products import STAND_IN


class Targets:
    """A row of the file is known by its place among the rows."""

    def __init__(self, rows: Iterable[Given], stored: Callable[[], Iterable[Row]]) -> None:
        self._rows, self._stored = rows, stored
        self.ids: dict[int, int] = {}  # By place.
        self.taken: dict[int, int] = {}  # The place, by id.
        self.dropped: set[int] = set()  # Refused, or a repeat.
        self.refused: dict[int, str] = {}
        self.repeated: dict[int, tuple[str, int]] = {}  # Its key, and the place it contradicts.
        count = self._drop_repeats()
        for step in self._by_url, self._by_sku, self._by_name, self._gaining_a_sku:
            if len(self.ids) + len(self.dropped) < count:
                step()

    def _drop_repeats(self) -> int:
        """Returns the number of rows."""
        first: dict[str, int] = {}
        digests = array("q")
        for place, values in enumerate(self._rows):
            digests.append(hash(frozenset(values.items())))
            earlier = first.setdefault(values.get("url") or sku_of(values), place)
            if earlier != place:
                self.dropped.add(place)
                if digests[earlier] != digests[place]:
                    self._contradict(place, values, earlier)
        return len(digests)

    def _by_url(self) -> None:
        ids = {row["url"]: row["id"] for row in self._stored() if row.get("url")}
        for place, values in self._open() if ids else ():
            if values.get("url") in ids:
                self._take(place, ids[values["url"]])

    def _by_sku(self) -> None:
        ids: dict[str, int] = {}
        shared = {  # A shop may give one SKU to every size.
            row["sku"]
            for row in self._stored()
            if ids.setdefault(row["sku"], row["id"]) != row["id"]
        }
        sharing = (
            _group((row for row in self._stored() if row["sku"] in shared), "sku") if shared else {}
        )
        for place, values in self._open() if ids else ():
            sku = sku_of(values)
            if sku not in ids or (sku in shared and "url" in values):
                continue
            found = [ids[sku]]
            if sku in shared:
                found = [row["id"] for row in sharing[sku] if is_alike(row, values)]
            if len(found) != 1:
                self._refuse(place, f"{len(sharing[sku])} stored rows have its sku; give its url")
            elif not self._take(place, found[0]) and "url" not in values:
                self._contradict(place, values, self.taken[found[0]])

    def _by_name(self) -> None:
        for place, _, alike in self._namesakes(lambda values: not values.keys() & {"sku", "url"}):
            if len(alike) > 1:
                self._refuse(place, f"{len(alike)} stored rows have its name; give its sku")
            elif alike:
                self._take(place, alike[0]["id"])

    def _gaining_a_sku(self) -> None:
        """A list that had no SKUs may have them now."""
        for place, values, alike in self._namesakes(lambda values: "sku" in values):
            free = [
                row["id"]
                for row in alike
                if row["sku"].startswith(STAND_IN)
                and row["id"] not in self.taken
                and not (row.get("url") and "url" in values)
            ]
            if len(free) == 1:
                self._take(place, free[0])

    def _namesakes(self, wants: Callable[[Given], bool]) -> Iterator[tuple[int, Given, list[Row]]]:
        """The wanted rows with no target yet, each with the free stored rows that are alike."""
        free = {row["name"] for row in self._stored() if row["id"] not in self.taken}
        if not free:
            return
        names = {values["name"] for _, values in self._open() if wants(values)} & free
        rows = (r for r in self._stored() if r["name"] in names and r["id"] not in self.taken)
        by_name = _group(rows, "name")
        for place, values in self._open():
            if wants(values) and (same := by_name.get(values["name"])):
                yield place, values, [row for row in same if is_alike(row, values)]

    def _open(self) -> Iterator[tuple[int, Given]]:
        for place, values in enumerate(self._rows):
            if place not in self.ids and place not in self.dropped:
                yield place, values

    def _take(self, place: int, id_: int) -> bool:
        is_free = self.taken.setdefault(id_, place) == place
        if is_free:
            self.ids[place] = id_
        return is_free

    def _refuse(self, place: int, cause: str) -> None:
        self.dropped.add(place)
        self.refused[place] = cause

    def _contradict(self, place: int, values: Given, earlier: int) -> None:
        key = next(column for column in ("url", "sku", "name") if column in values)
        self.dropped.add(place)
        self.repeated[place] = f"{key} {values[key]!r}", earlier


def _group(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups

"""Writes the rows of a person's file over the stored ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from crawlsuite.extract.quantities import read_quantity
from crawlsuite.extract.units import PIECE, in_latin
from crawlsuite.matching.entries import pack_size
from crawlsuite.matching.queries.verdicts import follow_sku
from crawlsuite.shops.queries.products import STAND_IN, stand_in_sku
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.details import (
    BENCHMARK_DETAILS,
    PLATFORM_DETAILS,
    PRODUCT_DETAILS,
    BenchmarkDetails,
    ProductDetails,
    save_details,
    select_benchmarks,
    select_products,
)
from crawlsuite.storage.models import (
    Benchmark,
    ProductRow,
)
from crawlsuite.storage.timestamps import timestamp

Given = Mapping[str, Any]  # A name, and whichever other columns the file fills.
Row = dict[str, Any]

_SPACING = re.compile(r"[\s\0-\x1f]+")


@dataclass
class Saved:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    # Both are keyed by a row's place among those given.
    refused: dict[int, str] = field(default_factory=dict)
    repeated: dict[int, int] = field(default_factory=dict)  # The earlier row that it contradicts.

    def accounted_for(self) -> int:
        return self.added + self.changed + self.unchanged + len(self.refused) + len(self.repeated)


class Upload:
    """One file's rows against a hub's benchmarks or a store's products, inside a transaction."""

    def __init__(
        self, table: type[Benchmark | ProductRow], owner: str, owner_id: int, blank: Given
    ) -> None:
        select = select_benchmarks if table is Benchmark else select_products
        self.details = (
            BENCHMARK_DETAILS | PLATFORM_DETAILS if table is Benchmark else PRODUCT_DETAILS
        )
        self.table, self.owner = table, {owner: owner_id}
        self.blank = {**blank, **dict.fromkeys(self.details)}
        columns = {name: getattr(table, name) for name in ("id", "sku", "name", *blank)}
        columns |= self.details
        query = select(*columns.values()).where(getattr(table, owner) == owner_id)
        rows = db.execute(query.order_by(table.id))
        self.stored = [dict(zip(columns, row, strict=True)) for row in rows]
        self.fixed_urls: set[str] = set()  # Of crawled products, which are known by them.
        self.new: list[Row] = []
        self.changes: list[tuple[Row, Row]] = []  # Before and after.

    def save(self, given: Iterable[Given]) -> Saved:
        saved, rows = Saved(), dict(enumerate(given))
        targets = self._targets(rows, saved)
        new = self.new
        for place, values in rows.items():
            if place in saved.refused:
                continue
            old = targets.get(place)
            try:
                row = self._merge(old, values)
            except ValueError as error:
                saved.refused[place] = str(error)
                continue
            if old is None:
                new.append(row)
            elif row | {"units": old["units"]} != old or size_of(row) != size_of(old):
                self.changes.append((old, row))
            else:
                saved.unchanged += 1
                if row != old:
                    self.table.update(units=row["units"]).where(
                        self.table.id == row["id"]
                    ).execute()
        self._write()
        for old, row in self.changes:
            if old["sku"] != row["sku"] and old["sku"].startswith(STAND_IN):
                follow_sku(self.owner, old["sku"], row["sku"])
        saved.added, saved.changed = len(new), len(self.changes)
        return saved

    def _write(self) -> None:
        shared = self.owner | {"updated_at": timestamp()}

        def for_hub(row: Row) -> Row:
            return {name: value for name, value in row.items() if name not in self.details} | shared

        changed = [row for _, row in self.changes]
        upsert(self.table, map(for_hub, changed), key=["id"])
        upsert(self.table, map(for_hub, self.new))
        written = [*changed, *self._new_with_ids()]
        # A crawled product's details are kept with the rest of what was crawled.
        loaded = (row | self.owner for row in written if row.get("url") not in self.fixed_urls)
        save_details(BenchmarkDetails if self.table is Benchmark else ProductDetails, loaded)

    def _new_with_ids(self) -> list[Row]:
        names = ["sku", "url"] if "url" in self.blank else ["sku"]
        query = self.table.select(self.table.id, *(getattr(self.table, name) for name in names))
        # Of the rows that share these columns, the newest comes last.
        rows = db.execute(query.filter(**self.owner).order_by(self.table.id))
        ids = {tuple(key): id_ for id_, *key in rows}
        return [row | {"id": ids[tuple(row[name] for name in names)]} for row in self.new]

    def _targets(self, rows: dict[int, Given], saved: Saved) -> dict[int, Row]:
        """Find each row's stored one: by URL, else by SKU, else by name. Repeats leave `rows`."""
        by_url = {row["url"]: row for row in self.stored if row.get("url")}
        by_sku = _group(self.stored, "sku")
        first: dict[str, int] = {}
        for place, values in list(rows.items()):
            earlier = first.setdefault(values.get("url") or _sku(values), place)
            if earlier != place:
                if rows[earlier] != values:
                    saved.repeated[place] = earlier
                del rows[place]
        targets = {place: by_url[v["url"]] for place, v in rows.items() if v.get("url") in by_url}
        taken = {row["id"]: place for place, row in targets.items()}
        for place, values in list(rows.items()):
            if place in targets or not (same := by_sku.get(_sku(values))):
                continue
            if len(same) > 1:  # A shop may give one SKU to every size.
                if "url" in values:
                    continue
                alike = [row for row in same if _is_alike(row, values)]
                if len(alike) != 1:
                    saved.refused[place] = f"{len(same)} stored rows have its sku; give its url"
                    continue
                same = alike
            if (earlier := taken.setdefault(same[0]["id"], place)) == place:
                targets[place] = same[0]
            elif "url" not in values:
                saved.repeated[place] = earlier
                del rows[place]
        left = [p for p, v in rows.items() if p not in targets and not v.keys() & {"sku", "url"}]
        if left:
            free = (row for row in self.stored if row["id"] not in taken)
            by_name = _group(free, "name")
            for place in left:
                same = by_name.get(rows[place]["name"], [])
                alike = [row for row in same if _is_alike(row, rows[place])]
                if len(alike) > 1:
                    saved.refused[place] = f"{len(alike)} stored rows have its name; give its sku"
                elif alike and taken.setdefault(alike[0]["id"], place) == place:
                    targets[place] = alike[0]
        return targets | self._gaining_a_sku(rows, targets)

    def _gaining_a_sku(self, rows: dict[int, Given], targets: dict[int, Row]) -> dict[int, Row]:
        """A list that had no SKUs may have them now."""
        taken = {row["id"] for row in targets.values()}
        free = (r for r in self.stored if r["sku"].startswith(STAND_IN) and r["id"] not in taken)
        by_name, found = _group(free, "name"), {}
        for place, values in rows.items():
            if "sku" in values and place not in targets and (same := by_name.get(values["name"])):
                placeless = (row for row in same if not (row.get("url") and "url" in values))
                alike = [row for row in placeless if _is_alike(row, values)]
                if len(alike) == 1:
                    found[place] = alike[0]
                    same.remove(alike[0])
        return found

    def _merge(self, old: Row | None, values: Given) -> Row:
        row = old.copy() if old else {"sku": _sku(values), "name": "", **self.blank}
        if "amount" in values and "units" not in values and values["amount"] != row["amount"]:
            if old and old["units"] not in (None, "-") and not _is_one_piece(old):
                raise ValueError(
                    f"amount has no units, and the stored ones ({old['units']}) may differ"
                )
            row["units"] = self.blank["units"] and "-"
        if "amount" not in values:
            values = dict(values)
            is_now_by_piece = (
                values.pop("units", None) and row["amount"] == 1 and not _is_one_piece(row)
            )
            if old and (is_now_by_piece or _names_another_size(old["name"], values["name"])):
                row |= {column: self.blank[column] for column in ("amount", "units")}
            elif _is_one_piece(row):  # The stand-in follows the list's script.
                row["units"] = self.blank["units"] or row["units"]
        for column, value in values.items():
            if old is None or (value != old[column] and not _reads_as(old[column], value)):
                row[column] = value
        if old and old.get("url") in self.fixed_urls:
            row["url"] = old["url"]
        return row


def _sku(values: Given) -> str:
    if "sku" in values:
        return str(values["sku"])
    size = ""
    if "amount" in values and not _is_one_piece(values):
        known = pack_size("", values["amount"], values.get("units"))
        amount, units = (
            (known.base_amount, known.base_units)
            if known
            else (values["amount"], values.get("units"))
        )
        size = f"\n{amount:g} {units}"
    return stand_in_sku(folded(values["name"]) + size)


def _names_another_size(old_name: str, name: str) -> bool:
    """Then the stored size is out of date, and the one in the name counts."""
    return name != old_name and read_quantity(name) not in (None, read_quantity(old_name))


def size_of(row: Given) -> tuple[float | None, str | None]:
    """The same in either script."""
    return row["amount"], in_latin(row["units"])


def _is_one_piece(values: Given) -> bool:
    return (values["amount"], in_latin(values.get("units"))) == (1, PIECE.latin)


def _is_alike(row: Row, values: Given) -> bool:
    """The same name, and no other size."""
    if not (row["name"] == values["name"] or _reads_as(row["name"], values["name"])):
        return False
    if "amount" not in values or row["amount"] is None or _is_one_piece(row):
        return True
    return size_of(row) == size_of({**row, **values})


def _reads_as(stored: object, given: object) -> bool:
    """Whether `given` is just what a spreadsheet makes of this text: respaced, or cut to fit."""
    if not (isinstance(stored, str) and isinstance(given, str)):
        return False
    whole, read = (_SPACING.sub(" ", normalize("NFC", text)).strip() for text in (stored, given))
    return whole == read or (
        len(given) > 16_000 and read[-1] == "…" and whole.startswith(read[:-1])
    )


def folded(name: str) -> str:
    return " ".join(name.casefold().replace("ё", "е").split())


def _group(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups

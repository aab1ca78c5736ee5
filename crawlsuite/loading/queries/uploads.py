"""Writes the rows of a person's file over the stored ones, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from peewee import fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.quantities import read_measure
from crawlsuite.loading.identity import Given, Row, is_one_piece, reads_as, size_of, sku_of
from crawlsuite.loading.targets import Targets
from crawlsuite.matching.queries.verdicts import follow_sku
from crawlsuite.shops.queries.products import STAND_IN
from crawlsuite.storage.bulk import chunked, listed, upsert
from crawlsuite.storage.database import db, in_turns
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
from crawlsuite.storage.models import Benchmark, ProductRow
from crawlsuite.storage.timestamps import timestamp

BATCH = 1000


@dataclass
class Saved:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: list[str] = field(default_factory=list)  # Their names.
    # Both are keyed by a row's place among those given.
    refused: dict[int, str] = field(default_factory=dict)
    repeated: dict[int, tuple[str, int]] = field(default_factory=dict)  # As in `Targets`.

    def accounted_for(self) -> int:
        return self.added + self.changed + self.unchanged + len(self.refused) + len(self.repeated)


class Batch(NamedTuple):
    new: list[Row]
    changes: list[tuple[Row, Row]]  # Before and after.
    priced_ids: list[int]  # Of the stored rows whose price the file gives, changed or not.


class Upload:
    """One file's rows against a hub's benchmarks or a store's products."""

    def __init__(
        self, table: type[Benchmark | ProductRow], owner: str, owner_id: int, blank: Given
    ) -> None:
        self.table, self.owner = table, {owner: owner_id}
        self.is_its = getattr(table, owner) == owner_id
        self.details = (
            BENCHMARK_DETAILS | PLATFORM_DETAILS if table is Benchmark else PRODUCT_DETAILS
        )
        self.blank = {**blank, **dict.fromkeys(self.details)}
        self.columns = {name: getattr(table, name) for name in ("id", "sku", "name", *blank)}
        self.fixed_urls: set[str] = set()  # Of crawled products, which are known by them.
        self.saved = Saved()
        self._left_out: list[int] = []

    def plan(self, rows: Iterable[Given], replace: bool = False) -> Targets:
        """Writes nothing, so it needs no transaction. It goes through `rows` several times."""
        targets = Targets(rows, self._stored)
        self.saved.refused, self.saved.repeated = targets.refused, targets.repeated
        if replace and not (targets.refused or targets.repeated):
            self._find_left_out(targets)
        return targets

    def save(self, rows: Iterable[Given], targets: Targets) -> Iterator[Batch]:
        """Yields each batch once it is written. What the caller adds is committed with it."""
        wanted = (entry for entry in enumerate(rows) if entry[0] not in targets.dropped)
        for chunk in in_turns(chunked(wanted, BATCH)):
            ids = [targets.ids[place] for place, _ in chunk if place in targets.ids]
            stored = {row["id"]: row for row in self._whole_rows(ids)}
            batch = Batch([], [], [])
            for place, values in chunk:
                self._add_to(batch, place, stored.get(targets.ids.get(place)), values)
            self._write(batch)
            yield batch

    def left_out(self) -> Iterator[list[Row]]:
        """After a save that replaces: the loaded rows that the file lacks, for removal."""
        for ids in in_turns(chunked(() if self.saved.refused else self._left_out)):
            rows = self._whole_rows(ids)
            self.saved.removed += [row["name"] for row in rows]
            yield rows

    def _find_left_out(self, targets: Targets) -> None:
        self._left_out = [
            row["id"]
            for row in self._stored()
            if row["id"] not in targets.taken and row.get("url") not in self.fixed_urls
        ]
        if self._left_out and not targets.taken:
            raise CrawlsuiteError(
                f"The file has none of the stored rows, so --replace would remove all "
                f"{len(self._left_out)}. If it is the right file, load it without --replace first."
            )

    def _stored(self) -> Iterator[Row]:
        """Only the columns that tell rows apart."""
        names = [n for n in ("id", "sku", "name", "amount", "units", "url") if n in self.columns]
        query = self.table.select(*map(self.columns.get, names)).where(self.is_its)
        for row in db.execute(query.order_by(self.table.id)):
            yield dict(zip(names, row, strict=True))

    def _whole_rows(self, ids: list[int]) -> list[Row]:
        if not ids:
            return []
        select = select_benchmarks if self.table is Benchmark else select_products
        columns = self.columns | self.details
        query = select(*columns.values()).where(self.table.id.in_(listed(ids)))
        return [dict(zip(columns, row, strict=True)) for row in db.execute(query)]

    def _add_to(self, batch: Batch, place: int, old: Row | None, values: Given) -> None:
        try:
            row = self._merge(old, values)
        except ValueError as error:
            self.saved.refused[place] = str(error)
            return
        if old and "price" in values:
            batch.priced_ids.append(old["id"])
        if old is None:
            self.saved.added += 1
            batch.new.append(row)
        elif row | {"units": old["units"]} != old or size_of(row) != size_of(old):
            self.saved.changed += 1
            batch.changes.append((old, row))
        else:
            self.saved.unchanged += 1
            if row != old:
                self.table.update(units=row["units"]).where(self.table.id == row["id"]).execute()

    def _write(self, batch: Batch) -> None:
        shared = self.owner | {"updated_at": timestamp()}

        def for_hub(row: Row) -> Row:
            return {name: row[name] for name in self.columns if name in row} | shared

        changed = [row for _, row in batch.changes]
        upsert(self.table, map(for_hub, changed), key=["id"])
        last_id = self.table.select(fn.MAX(self.table.id)).scalar() or 0
        upsert(self.table, map(for_hub, batch.new))
        written = [*changed, *self._with_ids(batch.new, last_id)]
        # A crawled product's details are kept with the rest of what was crawled.
        loaded = (row | self.owner for row in written if row.get("url") not in self.fixed_urls)
        save_details(BenchmarkDetails if self.table is Benchmark else ProductDetails, loaded)
        for old, row in batch.changes:
            if old["sku"] != row["sku"] and old["sku"].startswith(STAND_IN):
                follow_sku(self.owner, old["sku"], row["sku"])

    def _with_ids(self, new: list[Row], last_id: int) -> list[Row]:
        names = ["sku", "url"] if "url" in self.blank else ["sku"]
        query = self.table.select(self.table.id, *map(self.columns.get, names))
        rows = db.execute(query.where(self.is_its, self.table.id > last_id))
        ids = {tuple(key): id_ for id_, *key in rows}
        return [row | {"id": ids[tuple(row[name] for name in names)]} for row in new]

    def _merge(self, old: Row | None, values: Given) -> Row:
        row = old.copy() if old else {"sku": sku_of(values), "name": "", **self.blank}
        if "amount" in values and "units" not in values and values["amount"] != row["amount"]:
            if old and old["units"] not in (None, "-") and not is_one_piece(old):
                raise ValueError(
                    f"amount has no units, and the stored ones ({old['units']}) may differ"
                )
            row["units"] = self.blank["units"] and "-"
        if "amount" not in values:
            values = dict(values)
            is_now_by_piece = (
                values.pop("units", None) and row["amount"] == 1 and not is_one_piece(row)
            )
            if old and (is_now_by_piece or _names_another_size(old["name"], values["name"])):
                row |= {column: self.blank[column] for column in ("amount", "units")}
            elif is_one_piece(row):  # The stand-in follows the list's script.
                row["units"] = self.blank["units"] or row["units"]
        for column, value in values.items():
            if old is None or (value != old[column] and not reads_as(old[column], value)):
                row[column] = value
        if old and row["price"] != old["price"] and "regular_price" in row:
            row["regular_price"] = values.get("regular_price")  # The stored sale is over.
        if old and old.get("url") in self.fixed_urls:
            row["url"] = old["url"]
        return row


def _names_another_size(old_name: str, name: str) -> bool:
    """Then the stored size is out of date, and the one in the name counts."""
    return name != old_name and read_measure(name) not in (None, read_measure(old_name))

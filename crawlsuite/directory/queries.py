"""People, and where each was seen. Nobody is removed for having left the directory."""

from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from peewee import CompositeKey, TextField

from crawlsuite.extract.cells import LIST_SEPARATOR
from crawlsuite.items import Attorney, Sightings
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

COLUMNS = tuple(column.name for column in fields(Attorney))
LIST_COLUMNS = frozenset(c.name for c in fields(Attorney) if c.default_factory is list)
_values_of = attrgetter(*COLUMNS)


class AttorneyRow(Table):
    """Its other columns are the item's fields, all text."""

    uuid = TextField(primary_key=True)

    class Meta:
        table_name = "attorneys"


for _column in COLUMNS[1:]:
    AttorneyRow._meta.add_field(_column, TextField(null=True))


class Sighting(Table):
    city = TextField()
    area = TextField()
    uuid = TextField()

    class Meta:
        table_name = "crawlsuite_sightings"
        primary_key = CompositeKey("city", "area", "uuid")


def stored_attorneys(uuids: Iterable[str]) -> dict[str, Attorney]:
    people: dict[str, Attorney] = {}
    for chunk in chunked(uuids):
        marks = ", ".join([db.param] * len(chunk))
        query = f"SELECT {', '.join(COLUMNS)} FROM attorneys WHERE uuid IN ({marks})"
        people |= {row[0]: _person(row) for row in db.execute_sql(query, chunk)}
    return people


def save_attorneys(people: list[Attorney]) -> dict[str, str]:
    """Merge records into the stored ones. Say of each person: new, changed or unchanged."""
    stored = stored_attorneys({person.uuid for person in people})
    before = {uuid: _row(person) for uuid, person in stored.items()}
    now = timestamp()
    seen_at = {uuid: person.scraped_at or "" for uuid, person in stored.items()}
    for person in people:
        stored[person.uuid] = person.merged_into(stored.get(person.uuid))
        seen_at[person.uuid] = max(seen_at.get(person.uuid, ""), person.scraped_at or now)
    rows = {uuid: _row(person) for uuid, person in stored.items()}
    stamped = (rows[uuid] | {"scraped_at": seen_at[uuid]} for uuid in sorted(rows))
    upsert(AttorneyRow, stamped, key=["uuid"])
    return {
        uuid: "new" if uuid not in before else "unchanged" if row == before[uuid] else "changed"
        for uuid, row in rows.items()
    }


def discard_attorneys(uuids: Iterable[str]) -> None:
    for chunk in chunked(uuids):
        AttorneyRow.delete().where(AttorneyRow.uuid.in_(chunk)).execute()


def save_sightings(pages: Iterable[Sightings]) -> None:
    rows = ({"city": p.city, "area": p.area, "uuid": uuid} for p in pages for uuid in p.uuids)
    upsert(Sighting, rows, key=["city", "area", "uuid"])


def _row(person: Attorney) -> dict[str, Any]:
    row: dict[str, Any] = dict(zip(COLUMNS, _values_of(person), strict=True), scraped_at=None)
    for column in LIST_COLUMNS:
        row[column] = LIST_SEPARATOR.join(row[column]) or None
    return row


def _person(row: tuple[Any, ...]) -> Attorney:
    values = dict(zip(COLUMNS, row, strict=True))
    for column in LIST_COLUMNS:
        values[column] = values[column].split(LIST_SEPARATOR) if values[column] else []
    return Attorney(**values)

"""People, where and when each was seen, and their moves. Those who leave are only marked."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from peewee import AutoField, BooleanField, CompositeKey, TextField

from crawlsuite.extract.cells import LIST_SEPARATOR
from crawlsuite.items import Attorney, Sightings
from crawlsuite.storage.bulk import chunked, execute_many, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

COLUMNS = tuple(column.name for column in fields(Attorney))
LIST_COLUMNS = frozenset(c.name for c in fields(Attorney) if c.default_factory is list)
_values_of = attrgetter(*COLUMNS)


class AttorneyRow(Table):
    """Its other columns are the item's fields, all text."""

    uuid = TextField(primary_key=True)
    scraped_at = TextField(null=True)

    class Meta:
        table_name = "attorneys"


for _column in COLUMNS[1:-1]:
    AttorneyRow._meta.add_field(_column, TextField(null=True))


class Sighting(Table):
    city = TextField()
    area = TextField()
    uuid = TextField()

    class Meta:
        table_name = "crawlsuite_sightings"
        primary_key = CompositeKey("city", "area", "uuid")


class Presence(Table):
    """A person in one city's listings."""

    uuid = TextField()
    city = TextField()
    source = TextField()
    is_result = BooleanField()  # Sponsored cards come and go, so their absence shows nothing.
    first_seen_at = TextField(null=True)
    last_seen_at = TextField(null=True)
    unlisted_at = TextField(null=True)
    returned_at = TextField(null=True)

    class Meta:
        table_name = "crawlsuite_presence"
        primary_key = CompositeKey("uuid", "city")


class Move(Table):
    id = AutoField()
    uuid = TextField()
    moved_at = TextField()
    previous_firm_name = TextField(null=True)
    previous_address = TextField(null=True)

    class Meta:
        table_name = "crawlsuite_moves"


def stored_attorneys(uuids: Iterable[str]) -> dict[str, Attorney]:
    people: dict[str, Attorney] = {}
    for chunk in chunked(uuids):
        marks = ", ".join([db.param] * len(chunk))
        query = f"SELECT {', '.join(COLUMNS)} FROM attorneys WHERE uuid IN ({marks})"
        people |= {row[0]: _person(row) for row in db.execute_sql(query, chunk)}
    return people


def listed_people(source: str, city: str) -> dict[str, set[str]]:
    """The stored people who are taken to be among a city's results, by practice area."""
    its_presence = (Presence.uuid == Sighting.uuid) & (Presence.city == Sighting.city)
    query = (
        Sighting.select(Sighting.area, Sighting.uuid)
        .join(Presence, on=its_presence)
        .join(AttorneyRow, on=AttorneyRow.uuid == Sighting.uuid)
        .where(Sighting.city == city, Presence.source == source)
        .where(Presence.is_result, Presence.unlisted_at.is_null())
    )
    people = defaultdict(set)
    for area, uuid in db.execute(query):
        people[area].add(uuid)
    return dict(people)


def save_attorneys(people: Iterable[Attorney]) -> None:
    upsert(AttorneyRow, map(_row, people), key=["uuid"])


def save_moves(people: Iterable[Attorney]) -> None:
    """Given each mover's record as it was before."""
    now = timestamp()
    rows = (
        {
            "uuid": was.uuid,
            "moved_at": now,
            "previous_firm_name": was.firm_name,
            "previous_address": _address(was),
        }
        for was in people
    )
    upsert(Move, rows)


def discard_attorneys(uuids: Iterable[str]) -> None:
    for chunk in chunked(uuids):
        AttorneyRow.delete().where(AttorneyRow.uuid.in_(chunk)).execute()


def save_sightings(city: str, pages: Iterable[Sightings]) -> None:
    rows = ({"city": city, "area": p.area, "uuid": uuid} for p in pages for uuid in p.uuids)
    upsert(Sighting, rows, key=["city", "area", "uuid"])


def mark_seen(source: str, city: str, is_result: dict[str, bool]) -> None:
    now = timestamp()
    execute_many(
        """
        INSERT INTO crawlsuite_presence AS was
            (uuid, city, source, is_result, first_seen_at, last_seen_at) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT (uuid, city) DO UPDATE SET
            is_result = was.is_result OR excluded.is_result,
            last_seen_at = excluded.last_seen_at,
            returned_at = CASE
                WHEN was.unlisted_at IS NULL THEN was.returned_at ELSE excluded.last_seen_at
            END,
            unlisted_at = NULL
        """,
        [(uuid, city, source, result, now, now) for uuid, result in is_result.items()],
    )


def mark_unlisted(city: str, uuids: Iterable[str]) -> None:
    update = Presence.update(unlisted_at=timestamp())
    for chunk in chunked(uuids):
        update.where(Presence.city == city, Presence.uuid.in_(chunk)).execute()


def _address(person: Attorney) -> str | None:
    region = " ".join(filter(None, (person.state, person.zip_code)))
    return ", ".join(filter(None, (person.street, person.city, region))) or None


def _row(person: Attorney) -> dict[str, Any]:
    row: dict[str, Any] = dict(zip(COLUMNS, _values_of(person), strict=True))
    for column in LIST_COLUMNS:
        row[column] = LIST_SEPARATOR.join(row[column]) or None
    return row


def _person(row: tuple[Any, ...]) -> Attorney:
    values = dict(zip(COLUMNS, row, strict=True))
    for column in LIST_COLUMNS:
        values[column] = values[column].split(LIST_SEPARATOR) if values[column] else []
    return Attorney(**values)

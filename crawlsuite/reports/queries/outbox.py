"""How far a hub's history has been reported, and the messages that are still on their way."""

import json
from datetime import timedelta
from typing import NamedTuple

from peewee import AutoField, IntegerField, TextField, fn

from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.models import PriceEvent, Table
from crawlsuite.storage.timestamps import timestamp

PATIENCE = timedelta(days=30)


class Reported(Table):
    """The time leads, since ids are reused once a store's history has been deleted."""

    hub_id = IntegerField(primary_key=True)
    until = TextField()
    event_id = IntegerField()

    class Meta:
        table_name = "crawlsuite_reported"


class Outbox(Table):
    id = AutoField()
    hub_id = IntegerField()
    written_at = TextField(default=timestamp)
    entries = TextField()
    delivered_to = TextField(default="[]")  # Fingerprints, since an address holds its token.

    class Meta:
        table_name = "crawlsuite_outbox"


class Message(NamedTuple):
    id: int
    written_at: str
    entries: list[str]
    delivered_to: set[str]


def reported_until(hub_id: int) -> tuple[str, int] | None:
    row = Reported.get_or_none(Reported.hub_id == hub_id)
    return (row.until, row.event_id) if row else None


def end_of_history() -> tuple[str, int]:
    return timestamp(), PriceEvent.select(fn.MAX(PriceEvent.id)).scalar() or 0


def mark_reported(hub_id: int, until: str, event_id: int) -> None:
    upsert(Reported, [{"hub_id": hub_id, "until": until, "event_id": event_id}], key=["hub_id"])


def post(hub_id: int, entries: list[str]) -> int:
    id_: int = Outbox.create(hub_id=hub_id, entries=json.dumps(entries)).id
    return id_


def waiting(hub_id: int) -> list[Message]:
    """The newest first."""
    return [
        Message(row.id, row.written_at, json.loads(row.entries), set(json.loads(row.delivered_to)))
        for row in Outbox.select().where(Outbox.hub_id == hub_id).order_by(Outbox.id.desc())
    ]


def mark_delivered(message: Message, fingerprint: str) -> None:
    message.delivered_to.add(fingerprint)
    delivered_to = json.dumps(sorted(message.delivered_to))
    Outbox.update(delivered_to=delivered_to).where(Outbox.id == message.id).execute()


def clear(hub_id: int, *, keep_recent: bool) -> None:
    query = Outbox.delete().where(Outbox.hub_id == hub_id)
    (query.where(Outbox.written_at < timestamp(PATIENCE)) if keep_recent else query).execute()

"""How far a hub's history has been reported, and the messages that are still on their way."""

import json
from datetime import timedelta
from typing import NamedTuple

from peewee import AutoField, IntegerField, TextField, fn

from crawlsuite.storage.database import transaction
from crawlsuite.storage.models import PriceEvent, Table
from crawlsuite.storage.timestamps import timestamp

PATIENCE = timedelta(days=30)

OfferKey = tuple[int, int, str]  # The ids of our product and of the store, and the history's key.


class Mark(NamedTuple):
    """A point in the history. The time leads, since a removed store's ids are used again."""

    time: str
    event_id: int


class Progress(NamedTuple):
    reported: Mark
    matched: Mark  # A product that is new since then may yet turn out to be an offer.
    announced: set[OfferKey]  # The new offers since then that have been reported.


class Reported(Table):
    hub_id = IntegerField(primary_key=True)
    until = TextField()
    event_id = IntegerField()
    matched_until = TextField(null=True)
    matched_event_id = IntegerField(null=True)
    announced = TextField(null=True)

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


def progress_of(hub_id: int, since: str) -> Progress:
    """For a hub that has had no report, it is recorded as `since`, so that none starts later."""
    Reported.insert(hub_id=hub_id, until=since, event_id=0).on_conflict_ignore().execute()
    row = Reported.get_by_id(hub_id)
    reported = Mark(row.until, row.event_id)
    matched = Mark(row.matched_until, row.matched_event_id or 0) if row.matched_until else reported
    return Progress(reported, matched, set(map(tuple, json.loads(row.announced or "[]"))))


def end_of_history() -> Mark:
    with transaction():  # So that no crawl is in the middle of writing history.
        return Mark(timestamp(), PriceEvent.select(fn.MAX(PriceEvent.id)).scalar() or 0)


def keep_progress(hub_id: int, progress: Progress) -> None:
    Reported.update(
        until=progress.reported.time,
        event_id=progress.reported.event_id,
        matched_until=progress.matched.time,
        matched_event_id=progress.matched.event_id,
        announced=json.dumps(sorted(progress.announced)),
    ).where(Reported.hub_id == hub_id).execute()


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

"""What a person has asked a refresh to do with a store."""

import json

from peewee import BooleanField, IntegerField, TextField

from crawlsuite.storage.models import Table


class Tracking(Table):
    crawler_id = IntegerField(primary_key=True)
    is_added = BooleanField(default=False)  # One that was only crawled may be paused too.
    is_paused = BooleanField(default=False)
    pages = TextField(null=True)  # A JSON list, or null for the whole shop.

    class Meta:
        table_name = "crawlsuite_tracking"


def tracking_of(store_id: int) -> Tracking:
    found: Tracking | None = Tracking.get_or_none(Tracking.crawler_id == store_id)
    return found or Tracking(crawler_id=store_id)


def only_pages(store_id: int) -> list[str] | None:
    """The pages of `stores add --only`, or None if the store is not kept to any."""
    pages = tracking_of(store_id).pages
    return json.loads(pages) if pages else None


def track(store_id: int, pages: list[str] | None) -> None:
    _set(store_id, is_added=True, pages=json.dumps(pages) if pages else None)


def set_paused(store_id: int, is_paused: bool) -> None:
    _set(store_id, is_paused=is_paused)


def _set(store_id: int, **values: object) -> None:
    Tracking.insert(crawler_id=store_id, **values).on_conflict(
        conflict_target=[Tracking.crawler_id], update=values
    ).execute()

"""A long load commits in steps. Until the last one, a row here says that it is only in part."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from peewee import JOIN, AutoField, IntegerField, TextField, fn

from crawlsuite.loading.source import Source
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Store, Table
from crawlsuite.storage.timestamps import timestamp


class UnfinishedLoad(Table):
    id = AutoField()
    hub_id = IntegerField()
    crawler_id = IntegerField(null=True)  # None for benchmarks.
    file = TextField()
    row_count = IntegerField()
    started_at = TextField(default=timestamp)

    class Meta:
        table_name = "crawlsuite_unfinished_loads"


@contextmanager
def marked_unfinished(
    hub_id: int, store_id: int | None, source: Source, replace: bool
) -> Iterator[None]:
    """For use in the load's transaction. A short file of corrections mends no earlier load."""
    UnfinishedLoad.create(
        hub_id=hub_id, crawler_id=store_id, file=source.name, row_count=source.row_count
    )
    yield
    its = UnfinishedLoad.hub_id == hub_id, UnfinishedLoad.crawler_id == store_id
    is_redone = (UnfinishedLoad.file == source.name) | (
        UnfinishedLoad.row_count <= source.row_count
    )
    UnfinishedLoad.delete().where(*its, *([] if replace else [is_redone])).execute()


def in_hub(hub_id: int) -> Any:
    return UnfinishedLoad.hub_id == hub_id


def of_benchmarks(hub_id: int) -> Any:
    return in_hub(hub_id) & UnfinishedLoad.crawler_id.is_null()


def of_stores(stores: Any) -> Any:
    """`stores` is a condition on `Store`."""
    return UnfinishedLoad.crawler_id.in_(Store.select(Store.id).where(stores))


def unfinished_loads(which: Any = None) -> list[str]:
    """A warning for each. `which` is one of the conditions above."""
    query = (
        UnfinishedLoad.select(UnfinishedLoad.file, Store.name, fn.MAX(UnfinishedLoad.started_at))
        .join(Store, JOIN.LEFT_OUTER, on=Store.id == UnfinishedLoad.crawler_id)
        .where(which)
        .group_by(UnfinishedLoad.hub_id, UnfinishedLoad.file, Store.name)
        .order_by(UnfinishedLoad.hub_id, UnfinishedLoad.file, Store.name)
    )
    return [
        f"Only part of {file} is loaded into {store or 'your price list'}: the load of "
        f"{started_at:.16} UTC has not finished. Load it again."
        for file, store, started_at in db.execute(query)
    ]

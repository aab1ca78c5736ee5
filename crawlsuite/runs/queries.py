"""The record of each run, and the checkpoints that let one resume."""

import json
from datetime import timedelta
from typing import Any

from peewee import AutoField, CompositeKey, DateTimeField, TextField

from crawlsuite.storage.bulk import delete_in_turns, upsert
from crawlsuite.storage.database import unlocked
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

STALE_AFTER = timedelta(days=7)  # Or one dead page would keep a crawl resuming for ever.


class RunRecord(Table):
    id = AutoField()
    spider = TextField()
    subject = TextField()  # The run's lock name.
    status = TextField(default="running")
    started_at = DateTimeField(default=timestamp)
    finished_at = DateTimeField(null=True)
    account = TextField(default="{}")

    class Meta:
        table_name = "crawlsuite_runs"


class Checkpoint(Table):
    resume_key = TextField(column_name="task")
    key = TextField()
    value = TextField()
    saved_at = DateTimeField()

    class Meta:
        table_name = "crawlsuite_checkpoints"
        primary_key = CompositeKey("resume_key", "key")


def start_run(spider: str, lock_name: str) -> int:
    """The caller holds the lock, so any other run under it that seems alive was killed."""
    RunRecord.update(status="interrupted").where(
        RunRecord.subject == lock_name, RunRecord.status == "running"
    ).execute()
    return int(RunRecord.create(spider=spider, subject=lock_name).id)


def finish_run(run_id: int, status: str, account: str) -> None:
    RunRecord.update(status=status, account=account, finished_at=timestamp()).where(
        RunRecord.id == run_id
    ).execute()


def load_checkpoints(resume_key: str, within: timedelta | None) -> dict[str, Any]:
    """Saved progress, unless its last step is older than `within` or its first is stale."""
    saved = Checkpoint.select(Checkpoint.key, Checkpoint.value).where(
        Checkpoint.resume_key == resume_key
    )
    is_idle = within and not saved.where(Checkpoint.saved_at >= timestamp(ago=within)).exists()
    if is_idle or saved.where(Checkpoint.saved_at < timestamp(ago=STALE_AFTER)).exists():
        clear_checkpoints(resume_key)
    with unlocked():
        return {key: json.loads(value) for key, value in saved.tuples().iterator()}


def save_checkpoints(resume_key: str, checkpoints: dict[str, Any]) -> None:
    now = timestamp()
    rows = (
        {"task": resume_key, "key": key, "value": json.dumps(value), "saved_at": now}
        for key, value in checkpoints.items()
    )
    upsert(Checkpoint, rows, key=("task", "key"))


def clear_checkpoints(resume_key: str) -> None:
    delete_in_turns(Checkpoint._meta.table_name, "task = ?", resume_key)


def count_checkpoints(lock_name: str) -> int:
    return int(Checkpoint.select().where(Checkpoint.resume_key.startswith(f"{lock_name} ")).count())


def mark_interrupted(run_id: int) -> None:
    RunRecord.update(status="interrupted").where(RunRecord.id == run_id).execute()

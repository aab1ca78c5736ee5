"""The record of each run, and the checkpoints that let one resume."""

import json
from datetime import timedelta
from typing import Any

from peewee import AutoField, CompositeKey, DateTimeField, TextField

from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

STALE_AFTER = timedelta(days=7)  # Or one dead page would keep a crawl resuming for ever.


class RunRecord(Table):
    id = AutoField()
    spider = TextField()
    subject = TextField()
    status = TextField(default="running")
    started_at = DateTimeField(default=timestamp)
    finished_at = DateTimeField(null=True)
    account = TextField(default="{}")

    class Meta:
        table_name = "crawlsuite_runs"


class Checkpoint(Table):
    task = TextField()
    key = TextField()
    value = TextField()
    saved_at = DateTimeField()

    class Meta:
        table_name = "crawlsuite_checkpoints"
        primary_key = CompositeKey("task", "key")


def start_run(spider: str, subject: str) -> int:
    """The caller holds the subject's lock, so any other run of it that seems alive was killed."""
    RunRecord.update(status="interrupted").where(
        RunRecord.subject == subject, RunRecord.status == "running"
    ).execute()
    return int(RunRecord.create(spider=spider, subject=subject).id)


def finish_run(run_id: int, status: str, account: str) -> None:
    RunRecord.update(status=status, account=account, finished_at=timestamp()).where(
        RunRecord.id == run_id
    ).execute()


def load_checkpoints(task: str, within: timedelta | None) -> dict[str, Any]:
    """A task's progress, unless its last step is older than `within` or its first is stale."""
    saved = Checkpoint.select(Checkpoint.key, Checkpoint.value).where(Checkpoint.task == task)
    is_idle = within and not saved.where(Checkpoint.saved_at >= timestamp(ago=within)).exists()
    if is_idle or saved.where(Checkpoint.saved_at < timestamp(ago=STALE_AFTER)).exists():
        clear_checkpoints(task)
    return {key: json.loads(value) for key, value in saved.tuples().iterator()}


def save_checkpoints(task: str, checkpoints: dict[str, Any]) -> None:
    now = timestamp()
    rows = (
        {"task": task, "key": key, "value": json.dumps(value), "saved_at": now}
        for key, value in checkpoints.items()
    )
    upsert(Checkpoint, rows, key=("task", "key"))


def clear_checkpoints(task: str) -> None:
    Checkpoint.delete().where(Checkpoint.task == task).execute()


def count_checkpoints(subject: str) -> int:
    return int(Checkpoint.select().where(Checkpoint.task.startswith(f"{subject} ")).count())


def mark_interrupted(run_id: int) -> None:
    RunRecord.update(status="interrupted").where(RunRecord.id == run_id).execute()

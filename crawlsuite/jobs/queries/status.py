"""The stores, jobs and runs at this moment."""

from typing import Any

from peewee import fn

from crawlsuite.jobs.queries.flags import is_locked
from crawlsuite.jobs.queries.jobs import Job
from crawlsuite.loading.queries.unfinished import unfinished_loads
from crawlsuite.runs.queries import RunRecord
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Store

LATEST = 20


def current_status() -> dict[str, Any]:
    store = Store.selector.alias("store"), Store.hub_id, Store.num_products, Store.processing
    stores = _records(Store.select(Store.id, *store, Store.updated_at).order_by(Store.id))
    for row in stores:
        row["processing"] = bool(row["processing"])

    job = Job.id, Job.lock_name, Job.status, Job.messages, Job.attempts, Job.node, Job.outcome
    latest = Job.select(*job, Job.updated_at).limit(LATEST)
    is_open = Job.status.in_(["running", "cancelling"])
    totals = Job.select(Job.status, fn.COUNT(Job.id), fn.SUM(Job.messages)).group_by(Job.status)
    counts = db.execute(totals).fetchall()

    run = RunRecord.id, RunRecord.spider, RunRecord.subject, RunRecord.status, RunRecord.started_at
    runs = _records(RunRecord.select(*run).order_by(RunRecord.id.desc()).limit(LATEST))
    for row in runs:
        if row["status"] == "running" and not is_locked(row["subject"]):
            row["status"] = "interrupted"
    return {
        "stores": stores,
        "jobs": _records(latest.order_by(is_open.desc(), Job.id.desc())),
        "job_counts": {status: count for status, count, _ in counts},
        "messages": sum(int(messages) for *_, messages in counts),
        "runs": runs,
        "unfinished_loads": unfinished_loads(),
    }


def _records(query: Any) -> list[dict[str, Any]]:
    cursor = db.execute(query)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]

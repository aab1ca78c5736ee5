"""The runs that say how each store, city and article source is doing."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from crawlsuite.runs.queries import RunRecord
from crawlsuite.storage.database import transaction

_PAGE = 25


def run_subjects() -> list[str]:
    return list(
        RunRecord.select(RunRecord.subject).distinct().order_by(RunRecord.subject).scalars()
    )


def runs_of(subjects: Collection[str]) -> Iterator[dict[str, Any]]:
    """The newest first, each with its account, and read only as far as they are wanted."""
    query = RunRecord.select().where(RunRecord.subject.in_(list(subjects)))
    older = query
    while runs := list(older.order_by(RunRecord.id.desc()).limit(_PAGE)):
        for run in runs:
            yield json.loads(run.account) | {
                "id": run.id,
                "subject": run.subject,
                "status": run.status,
                "started_at": str(run.started_at),
                "finished_at": run.finished_at and str(run.finished_at),
            }
        older = query.where(RunRecord.id < runs[-1].id)


def keep_hold(run_id: int, name: str) -> None:
    """Record that a person has seen this run's hold, and wants the stored data to stay."""
    with transaction():
        account = json.loads(RunRecord.get_by_id(run_id).account)
        account["kept_holds"] = sorted({*account.get("kept_holds", ()), name})
        RunRecord.update(account=json.dumps(account)).where(RunRecord.id == run_id).execute()

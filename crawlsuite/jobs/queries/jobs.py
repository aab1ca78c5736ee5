"""The queue of jobs. A job waits, runs, and ends as done, failed or cancelled."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from peewee import AutoField, DateTimeField, IntegerField, TextField, fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, transaction
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp

CRAWL, BENCHMARK, HUB, CATEGORIES = "crawl", "benchmark", "hub", "categories"
REFRESH = "refresh"
MAX_STRIKES = 10  # Attempts in a row that die by themselves without getting any further.
MAX_ATTEMPTS = 100


class Order(NamedTuple):
    """What a message asks for. `name` is a spider's, or else a benchmark's or a hub's id."""

    kind: str
    name: str
    lock_name: str
    arguments: str = "{}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:32]


class Job(Table):
    id = AutoField()
    kind = TextField()
    name = TextField()
    lock_name = TextField(column_name="subject")
    digest = TextField()
    status = TextField()  # waiting, running, cancelling; done, failed or cancelled
    messages = IntegerField()  # How many have merged into it.
    attempts = IntegerField()
    strikes = IntegerField()
    progress = IntegerField()  # The most checkpoints that an attempt has left.
    node = TextField(null=True)
    run_id = IntegerField(null=True)
    outcome = TextField(null=True)
    created_at = DateTimeField()
    updated_at = DateTimeField()
    arguments = TextField()

    class Meta:
        table_name = "crawlsuite_jobs"

    @property
    def ticket(self) -> str:
        """Names one attempt. It is also scrapyd's job id."""
        return f"{self.id}-{self.attempts}"


_LIGHT = [field for field in Job._meta.sorted_fields if field is not Job.arguments]


def add_jobs(orders: Iterable[Order]) -> None:
    """An order that is the same as a waiting job merges into it."""
    counts = Counter(orders)
    new = {order.digest: order for order in counts}
    with transaction():
        for digests in chunked(list(new)):
            same = Job.select(Job.id, Job.digest).where(Job.digest.in_(digests))
            for id_, digest in db.execute(same.where(Job.status == "waiting")).fetchall():
                if order := new.pop(digest, None):
                    merge = f"UPDATE crawlsuite_jobs SET messages = messages + {counts[order]}"
                    db.execute_sql(f"{merge} WHERE id = {id_}")
        now = dict.fromkeys(("created_at", "updated_at"), timestamp())
        rows = (
            {"kind": order.kind, "name": order.name, "subject": order.lock_name}
            | {"arguments": order.arguments, "digest": digest, "messages": counts[order]}
            | now
            for digest, order in new.items()
        )
        upsert(Job, rows)


def next_in_line(*kinds: str, limit: int) -> list[Job]:
    """The oldest waiting job of each lock that has none running."""
    busy = Job.select(Job.lock_name).where(Job.status.in_(["running", "cancelling"]))
    waiting = Job.select(fn.MIN(Job.id)).where(Job.status == "waiting", Job.kind.in_(kinds))
    oldest = waiting.where(Job.lock_name.not_in(busy)).group_by(Job.lock_name)
    return list(Job.select(*_LIGHT).where(Job.id.in_(oldest)).order_by(Job.id).limit(limit))


def under_way(*kinds: str) -> list[Job]:
    started = Job.status.in_(["running", "cancelling"])
    return list(Job.select(*_LIGHT).where(started, Job.kind.in_(kinds)))


def start(job: Job, node: str | None = None) -> bool:
    """False if it has been cancelled meanwhile."""
    attempts = job.attempts + 1
    return _change(job, status="running", node=node, run_id=None, outcome=None, attempts=attempts)


def explain_wait(cause: str) -> None:
    """Say on every waiting crawl why none can start."""
    untold = Job.status == "waiting", Job.kind == CRAWL, fn.COALESCE(Job.outcome, "") != cause
    if Job.select().where(*untold).exists():
        Job.update(outcome=cause).where(*untold).execute()


def finish(job: Job, status: str, outcome: str) -> bool:
    return _change(job, status=status, outcome=outcome)


def put_back(job: Job) -> None:
    """Through no fault of its own, so it costs no strike."""
    _change(job, status="waiting" if job.status == "running" else "cancelled")


def retry(job: Job, cause: str, progress: int = 0, *, is_to_blame: bool = True) -> bool:
    """An attempt has died. The job waits again, unless it keeps dying."""
    strikes = (0 if progress > job.progress else job.strikes) + is_to_blame
    if job.status == "cancelling":
        return finish(job, "cancelled", "cancelled")
    if strikes >= MAX_STRIKES or job.attempts >= MAX_ATTEMPTS:
        return finish(job, "failed", f"gave up after {job.attempts} attempts: {cause}")
    furthest = max(progress, job.progress)
    return _change(job, status="waiting", outcome=cause, strikes=strikes, progress=furthest)


def cancel(job_id: int) -> str:
    """Return the job's new status."""
    with transaction():
        job: Job | None = Job.select(*_LIGHT).where(Job.id == job_id).first()
        if job is None or job.status not in ("waiting", "running", "cancelling"):
            state = f"is already {job.status}" if job else "does not exist"
            raise CrawlsuiteError(f"Job {job_id} {state}.")
        _change(job, status="cancelled" if job.status == "waiting" else "cancelling")
    return str(job.status)


def arguments_of(ticket: str) -> dict[str, str]:
    job = Job.get_or_none(_holds(ticket))
    if job is None:
        raise CrawlsuiteError(f"Job {ticket} is not waiting for a run in this database.")
    arguments: dict[str, str] = json.loads(job.arguments)
    if job.progress:
        arguments.pop("force", None)  # It has started over once already.
    return arguments


def claim(ticket: str, run_id: int) -> None:
    """Tie a run to its job. An attempt that the bridge has given up on must not go ahead."""
    if not Job.update(run_id=run_id).where(_holds(ticket)).execute():
        raise CrawlsuiteError(f"Job {ticket} has been cancelled or handed to another run.")


def _holds(ticket: str) -> Any:
    id_, attempts = map(int, ticket.split("-"))
    is_open = (Job.status == "running") & Job.run_id.is_null()
    return (Job.id == id_) & (Job.attempts == attempts) & is_open


def _change(job: Job, **values: Any) -> bool:
    """Only if the row is still as it was read: a run may have claimed it, or a person cancelled."""
    as_read = Job.id == job.id, Job.status == job.status, Job.run_id == job.run_id
    if not Job.update(updated_at=timestamp(), **values).where(*as_read).execute():
        return False
    for name, value in values.items():
        setattr(job, name, value)
    return True

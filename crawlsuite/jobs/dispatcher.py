"""Hands crawl jobs to scrapyd nodes, and follows each to its end."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from crawlsuite.jobs.nodes import Node, NodeError
from crawlsuite.jobs.queries import jobs
from crawlsuite.jobs.queries.flags import clear_stuck_flags, is_locked
from crawlsuite.jobs.queries.jobs import CRAWL, HUB, Job, Order
from crawlsuite.runs import queries
from crawlsuite.shops.queries.stores import hub_to_match
from crawlsuite.storage.database import transaction
from crawlsuite.storage.locks import matching_lock

logger = logging.getLogger("bridge")

CANCEL_GRACE_SECONDS = 10
LOOK_AHEAD = 100


class Dispatcher:
    """A run's record says how it ended, and its lock whether it lives. scrapyd knows neither."""

    def __init__(self, nodes: list[Node], per_node: int, settings: Mapping[str, str]) -> None:
        self.nodes = nodes
        self._per_node = per_node
        self._settings = settings
        self._cancelled_at: dict[str, float] = {}
        self._queued: set[str] = set()
        self._complaints: dict[Node, str] = {}

    def follow(self, *, is_stopping: bool = False) -> None:
        for job in jobs.under_way(CRAWL):
            if job.status == "cancelling":
                self._cancel(job)
            if job.run_id is None:
                self._follow_start(job, is_stopping)
                continue
            # A run may have found its store under another name or hub than the job's.
            run = queries.RunRecord.get_by_id(job.run_id)
            if run.status != "running" or not is_locked(run.subject):
                self._settle(job, is_stopping)

    def start_waiting(self) -> None:
        waiting = jobs.next_in_line(CRAWL, limit=LOOK_AHEAD)
        loads = self._loads() if waiting else {}
        if waiting and not loads:
            jobs.explain_wait(" ".join(self._complaints.values()))
        for job in waiting:
            node = min(loads, key=loads.__getitem__, default=None)
            if node is None or loads[node] >= self._per_node:
                return
            if is_locked(job.lock_name) or not jobs.start(job, node.name):
                continue
            loads[node] += 1
            try:
                node.schedule(job.name, job.ticket, {**self._settings, "APP_JOB": job.ticket})
                self._queued.add(job.ticket)
                logger.info("Job %s, %s, starts on %s.", job.id, job.lock_name, node.name)
            except NodeError as error:
                self._retry(job, str(error))
                del loads[node]

    def _follow_start(self, job: Job, is_stopping: bool) -> None:
        was_queued = job.ticket in self._queued
        self._queued.discard(job.ticket)
        state = self._state(job)
        if state == "pending":
            self._queued.add(job.ticket)
        elif state == "unknown" and was_queued:  # Only cancelling takes it out of scrapyd's queue.
            self._finish(job, "cancelled", "cancelled")
        elif state != "running":
            self._retry(job, f"it did not start on {job.node}", is_stopping)

    def _settle(self, job: Job, is_stopping: bool) -> None:
        self._queued.discard(job.ticket)
        run = queries.RunRecord.get_by_id(job.run_id)
        if run.status in ("running", "interrupted"):
            # A run that wound itself up, on a node that lives on, was cancelled there.
            state = self._state(job) if run.finished_at and not is_stopping else None
            if state == "finished":
                self._finish(job, "cancelled", "cancelled")
            elif state != "running":
                queries.mark_interrupted(run.id)
                self._retry(job, f"its run on {job.node} died", is_stopping)
            return
        account = json.loads(run.account)
        outcome = "; ".join([run.status, *account["problems"]])[:2000]
        with transaction():
            self._finish(job, "done" if account["succeeded"] else "failed", outcome)
            if run.status != "failed" and (hub_id := hub_to_match(run.subject)):
                jobs.add_jobs([Order(HUB, str(hub_id), matching_lock(hub_id))])

    def _finish(self, job: Job, status: str, outcome: str) -> None:
        if jobs.finish(job, status, outcome):
            level = logging.ERROR if status == "failed" else logging.INFO
            logger.log(level, "Job %s, %s, is %s (%s).", job.id, job.lock_name, status, outcome)

    def _retry(self, job: Job, cause: str, is_stopping: bool = False) -> None:
        clear_stuck_flags()
        if is_stopping:
            jobs.put_back(job)
            return
        node_lives = self._state(job) not in (None, "unknown")  # If not, the job died with it.
        if jobs.retry(job, cause, queries.count_checkpoints(job.lock_name), is_to_blame=node_lives):
            logger.warning("Job %s, %s, is %s: %s.", job.id, job.lock_name, job.status, job.outcome)

    def _cancel(self, job: Job) -> None:
        """Ask once, and insist after a while."""
        since = self._cancelled_at.get(job.ticket)
        node = self._node(job)
        if node and (since is None or monotonic() > since + CANCEL_GRACE_SECONDS):
            with suppress(NodeError):
                node.cancel(job.ticket, "INT" if since is None else "KILL")
                self._cancelled_at[job.ticket] = monotonic()

    def _state(self, job: Job) -> str | None:
        """None if its node does not answer."""
        node = self._node(job)
        with suppress(NodeError):
            return node.state(job.ticket) if node else None
        return None

    def _node(self, job: Job) -> Node | None:
        return next((node for node in self.nodes if node.name == job.node), None)

    def _loads(self) -> dict[Node, int]:
        loads = {}
        for node in self.nodes:
            try:
                node.spiders()
                loads[node] = node.load()
                self._complaints.pop(node, None)
            except NodeError as error:
                if self._complaints.get(node) != str(error):
                    logger.warning("%s", error)
                self._complaints[node] = str(error)
        return loads

"""Keeps the figures of all our products ready, since a large hub takes seconds to work out."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from crawlsuite.jobs.health import crawl_health
from crawlsuite.reports.page.data import Figures, days_ago
from crawlsuite.reports.page.render import to_json
from crawlsuite.reports.queries.overview import Values
from crawlsuite.server.queries import data_version
from crawlsuite.storage.database import db
from crawlsuite.storage.timestamps import timestamp

T = TypeVar("T")

MOST_NEAR_MISSES = 2000
PATIENCE = 0.25  # Seconds that a page waits for new figures before it gets the last ones.


@dataclass
class Edition:
    basis: str  # The state of the database that it was made from.
    heading: Values
    rows: dict[int, str]  # As JSON, by benchmark.
    near_misses: list[Values]
    news: dict[str, Values]  # By what was asked for.
    revisions: int = 0

    @property
    def version(self) -> str:
        return f"{self.basis} {self.revisions}"


class Board:
    """Quick work and all writes share one thread, so its own writes outdate no edition."""

    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._quick, self._slow = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._edition: Edition | None = None
        self._renewal: asyncio.Task[None] | None = None
        self._revised: set[int] = set()  # Since the renewal began.
        self._crawls: list[Values] = []
        self._crawls_version: str | None = None

    async def call(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._quick.submit(work, *arguments))

    async def version(self) -> str:
        """That of the figures on hand. It starts on new ones if the database has changed."""
        # An offer grows too old with no write at all, so the hour is part of the version.
        basis = f"{await self.call(data_version)} {timestamp()[:13]}"
        if not self._renewal and (not self._edition or self._edition.basis != basis):
            self._renewal = asyncio.create_task(self._renew(basis))
        if renewal := self._renewal:
            await asyncio.wait([renewal], timeout=PATIENCE if self._edition else None)
            if renewal.done():
                renewal.result()
        assert self._edition
        return self._edition.version

    @property
    def is_behind(self) -> bool:
        return self._renewal is not None

    async def report(self) -> str:
        await self.version()
        edition = self._edition
        assert edition
        rest = edition.heading | {"version": edition.version, "near_misses": edition.near_misses}
        return f'{{"benchmarks":[{",".join(edition.rows.values())}],{to_json(rest)[1:]}'

    async def news(self, since: str) -> Values:
        """`since` is a number of days or a time."""
        await self.version()
        assert self._edition
        known = self._edition.news
        if since not in known:
            time = days_ago(int(since)) if since.isdecimal() else since
            known[since] = await asyncio.wrap_future(self._slow.submit(self._figures.news, time))
        return known[since]

    async def crawls(self) -> list[Values]:
        """A crawl may be killed without a write, so one that runs is looked at every time."""
        version = await self.call(data_version)
        if self._crawls_version != version or any(each["is_running"] for each in self._crawls):
            self._crawls = await self.call(crawl_health, self._figures.hub_id)
            self._crawls_version = version
        return self._crawls

    async def change_stores(self, work: Callable[..., T], *arguments: object) -> T:
        result = await self.call(work, *arguments)
        self._crawls_version = None
        return result

    async def revise(self, benchmark_ids: Collection[int]) -> Values:
        """Work out these products again, and return what the page should replace."""
        self._revised.update(benchmark_ids)
        rows, misses = await self.call(self._read, benchmark_ids)
        revised: Values = {"benchmarks": rows, "near_misses": misses}
        if edition := self._edition:
            revised["of_version"] = edition.version
            edition.revisions += 1
            revised["version"] = edition.version
            edition.rows |= _by_id(rows)
            others = [m for m in edition.near_misses if m["benchmark_id"] not in benchmark_ids]
            edition.near_misses, edition.news = others + misses, {}
        return revised

    def close(self) -> None:
        for thread in (self._quick, self._slow):
            thread.submit(db.close)
            thread.shutdown(wait=False)

    async def _renew(self, basis: str) -> None:
        self._revised.clear()
        try:
            self._edition = await asyncio.wrap_future(self._slow.submit(self._build, basis))
            if self._revised:
                await self.revise(set(self._revised))
        finally:
            self._renewal = None

    def _build(self, basis: str) -> Edition:
        rows, misses = self._read(None)
        news = {"1": self._figures.news(days_ago(1))}  # What Today opens with.
        return Edition(basis, self._figures.heading(), _by_id(rows), misses, news)

    def _read(self, ids: Collection[int] | None) -> tuple[list[Values], list[Values]]:
        with self._figures.snapshot():
            rows = self._figures.rows(self._figures.compare(ids), ids)
            return rows, self._figures.near_misses(ids, MOST_NEAR_MISSES)


def _by_id(rows: list[Values]) -> dict[int, str]:
    return {row["benchmark_id"]: to_json(row) for row in rows}

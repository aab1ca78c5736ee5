"""Batches a run's rows and checkpoints onto one database thread, so downloads never wait."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

BATCH_SECONDS = 0.1
MAX_BACKLOG = 5000


@dataclass(slots=True)
class _Checkpoint:
    key: str
    value: Any
    items_to_come: int


class Writer:
    def __init__(
        self,
        commit: Callable[[list[Any], dict[str, Any]], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        self._commit = commit
        self._on_error = on_error
        self._thread = ThreadPoolExecutor(1, "database")
        self._items: list[Any] = []
        self._checkpoints: dict[str, Any] = {}
        self._held: dict[int, tuple[Any, _Checkpoint]] = {}
        self._flushing: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._broken = False

    async def call(self, function: Callable[..., T], *args: Any) -> T:
        return await asyncio.wrap_future(self._thread.submit(function, *args))

    def add(self, record: Any) -> None:
        """Queue a record for the ledger."""
        self._items.append(record)
        self._flush_soon()

    async def save(self, record: Any) -> None:
        """The same, but wait if the database has fallen behind."""
        self.add(record)
        if len(self._items) >= MAX_BACKLOG:
            await self.drain()

    def checkpoint(self, key: str, value: Any, items: Sequence[Any] = ()) -> None:
        """Record progress, but not before each of `items` has come through the pipelines."""
        checkpoint = _Checkpoint(key, value, len(items))
        self._held.update((id(item), (item, checkpoint)) for item in items)
        self._release(checkpoint)

    def settle(self, item: Any) -> None:
        """The item was saved or dropped, so it holds its checkpoint back no longer."""
        if held := self._held.pop(id(item), None):
            _, checkpoint = held
            checkpoint.items_to_come -= 1
            self._release(checkpoint)

    async def drain(self) -> None:
        if self._flushing:
            self._hurry.set()
            await asyncio.shield(self._flushing)

    def close(self) -> None:
        self._thread.shutdown()

    def _release(self, checkpoint: _Checkpoint) -> None:
        if not checkpoint.items_to_come:
            self._checkpoints[checkpoint.key] = checkpoint.value
            self._flush_soon()

    def _flush_soon(self) -> None:
        if not self._flushing:
            self._flushing = asyncio.create_task(self._flush())

    async def _flush(self) -> None:
        while self._items or self._checkpoints:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), BATCH_SECONDS)
            batch = self._items, self._checkpoints
            self._items, self._checkpoints = [], {}
            # After a lost batch, a later checkpoint could claim rows that were never stored.
            if not self._broken:
                try:
                    await self.call(self._commit, *batch)
                except Exception as error:
                    self._broken = True
                    self._on_error(error)
        self._flushing = None
        self._hurry.clear()

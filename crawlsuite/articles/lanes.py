"""Shares a limited number of places among hosts, so that a slow one holds up no other."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import Generic, TypeVar

Task = TypeVar("Task")


class Lanes(Generic[Task]):
    def __init__(self, per_host: int, in_all: int) -> None:
        self.per_host = per_host
        self._free = in_all
        self._admitted: Counter[str] = Counter()
        self._waiting: defaultdict[str, deque[Task]] = defaultdict(deque)
        self._ready: deque[Task] = deque()  # Their hosts have room for them.

    def add(self, host: str, task: Task) -> None:
        self._waiting[host].append(task)
        self._admit(host)

    def done(self, host: str) -> None:
        self._free += 1
        self._admitted[host] -= 1
        self._admit(host)

    def due(self) -> Iterator[Task]:
        while self._free and self._ready:
            self._free -= 1
            yield self._ready.popleft()

    def _admit(self, host: str) -> None:
        if self._waiting[host] and self._admitted[host] < self.per_host:
            self._admitted[host] += 1
            self._ready.append(self._waiting[host].popleft())

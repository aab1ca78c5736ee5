"""Runs a command and measures its wall time, CPU time and peak memory."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

PEERS = Path(__file__).parent / "peers"
SAMPLE_SECONDS = 0.25


@dataclass
class Timing:
    wall: float
    cpu: float
    megabytes: float  # Of the whole process tree, counting shared pages once.
    folder: Path

    def value(self, query: str) -> Any:
        return self.rows(query)[0][0]

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "app.db")) as connection:
            return connection.execute(query).fetchall()


@dataclass
class Bench:
    folder: Path
    repeat: int
    data: Path | None

    def time(
        self,
        label: str,
        command: Sequence[str],
        *,
        repeat: int | None = None,
        folder: Path | None = None,
        before: Callable[[Path], object] | None = None,
        may_fail: bool = False,
    ) -> Timing:
        """Print and return the median run. Each has a new working folder, unless given one."""
        timings = []
        for _ in range(repeat or self.repeat):
            where = folder or Path(tempfile.mkdtemp(dir=self.folder))
            if before:
                before(where)
            timings.append(measure(command, where, may_fail))
        median = sorted(timings, key=lambda timing: timing.wall)[len(timings) // 2]
        print(f"{label:58} {median.wall:7.2f} s {median.cpu:7.2f} CPU s {median.megabytes:6.0f} MB")
        return median


def measure(command: Sequence[str], folder: Path, may_fail: bool = False) -> Timing:
    log = folder / "output.log"
    with log.open("w") as output:
        started, cpu_before = time.perf_counter(), _children_cpu()
        process = psutil.Popen(list(command), cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        peak = 0
        while not _has_ended(process.pid):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
        wall = time.perf_counter() - started
    if process.wait() and not may_fail:
        raise SystemExit(f"{' '.join(command)} failed:\n{log.read_text()[-3000:]}")
    return Timing(wall, _children_cpu() - cpu_before, peak / 1e6, folder)


def crawlsuite(*words: object, **arguments: object) -> list[str]:
    return [sys.executable, "-m", "crawlsuite", *map(str, words), *_pairs(arguments)]


def peer_spider(name: str, **arguments: object) -> list[str]:
    spider = str(PEERS / f"{name}.py")
    return [sys.executable, "-m", "scrapy", "runspider", spider, "-L", "INFO", *_pairs(arguments)]


def report(claim: str, value: float, unit: str = "×") -> None:
    print(f"  -> {claim}: {value:.2f}{unit}")


def _pairs(arguments: dict[str, object]) -> list[str]:
    return [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]


def _has_ended(pid: int) -> bool:
    deadline = time.perf_counter() + SAMPLE_SECONDS
    while time.perf_counter() < deadline:
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return True
        time.sleep(0.005)
    return False


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system

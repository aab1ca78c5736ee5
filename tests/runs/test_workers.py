"""No call waits for ever, whatever happens to a worker."""

import asyncio
import multiprocessing
import os
import signal

import pytest

from crawlsuite.runs import workers
from crawlsuite.runs.workers import ReadingFailed, Workers


@pytest.mark.parametrize("is_killed", [True, False], ids=["killed", "stuck"])
def test_calls_that_are_queued_for_a_lost_worker_fail(is_killed, monkeypatch):
    async def scenario():
        before, pool = set(multiprocessing.active_children()), Workers("builtins", 1)
        await pool.call(30, "len", "Ready")
        [worker] = set(multiprocessing.active_children()) - before
        os.kill(worker.pid, signal.SIGSTOP)
        with monkeypatch.context() as patch:
            patch.setattr(workers, "_GRACE", 600 if is_killed else 0)
            calls = (pool.call(0.1, "len", "x" * 200_000) for _ in range(5))
            outcomes = asyncio.gather(*calls, return_exceptions=True)
            await asyncio.sleep(0.2)
            if is_killed:
                worker.kill()
            failures = await asyncio.wait_for(outcomes, 30)
        assert {type(one) for one in failures} == {ReadingFailed}
        assert await pool.call(30, "len", "Again") == 5

    asyncio.run(scenario())

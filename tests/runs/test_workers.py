"""No call waits for ever, whatever happens to a worker."""

import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys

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


def said_by_a_call_in(folder, **environment):
    """The script lies elsewhere, as the `crawlsuite` command does."""
    (script := folder / "bin" / "call.py").parent.mkdir()
    script.write_text(
        "import asyncio\n"
        "from crawlsuite.runs.workers import Workers\n"
        "print(asyncio.run(Workers('builtins', 1).call(30, 'len', 'Ready')))\n"
    )
    command, env = [sys.executable, script], os.environ | environment
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def test_a_file_in_the_working_folder_is_not_taken_for_a_standard_module(tmp_path):
    (tmp_path / "signal.py").write_text("print('Mine')")
    assert said_by_a_call_in(tmp_path) == "5\n"


def test_ctrl_c_does_not_reach_a_worker_that_is_starting(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "if '--multiprocessing-fork' in sys.orig_argv:\n"
        "    signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "    signal.raise_signal(signal.SIGINT)\n"
    )
    assert (
        said_by_a_call_in(tmp_path, PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path])) == "5\n"
    )

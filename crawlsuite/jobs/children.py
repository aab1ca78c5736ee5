"""The bridge's helper processes. Each ends with the bridge, however that ends."""

import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from crawlsuite.interruption import interruptible

GRACE_SECONDS = 8


class Child:
    """Runs a module's `serve(options)` in a process group of its own."""

    def __init__(self, module: str, options: Any, env: dict[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | (env or {}),
            start_new_session=True,
            text=True,
        )
        assert self._process.stdin
        with suppress(OSError):  # On its input, where no process list shows a password.
            print(json.dumps(options), file=self._process.stdin, flush=True)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def read_line(self) -> str:
        assert self._process.stdout
        return str(self._process.stdout.readline()).strip()

    def stop(self) -> None:
        """End it and all that it has started."""
        deadline = time.monotonic() + GRACE_SECONDS
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGTERM)
            while time.monotonic() < deadline and self._process.poll() is None:
                time.sleep(0.02)
            os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError), self._process:
            pass


def tell_parent(line: str) -> None:
    """For its `read_line`."""
    print(line, file=sys.__stdout__, flush=True)


def _end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os.killpg(0, signal.SIGKILL)  # The next bridge resumes whatever was under way.


if __name__ == "__main__":
    given = json.loads(sys.stdin.readline())
    sys.stdout = sys.stderr  # What a user's pipeline prints is for the log, not for the parent.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt), interruptible():
        importlib.import_module(sys.argv[1]).serve(given)

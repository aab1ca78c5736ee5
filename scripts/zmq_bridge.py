#!/usr/bin/env python3
"""The same as `crawlsuite bridge`. It sets the project up first if this Python lacks it."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    run = str(Path(__file__).resolve().with_name("run"))
    command = [sys.executable, "-P", "-m", "crawlsuite"] if find_spec("crawlsuite") else [run]
    os.execv(command[0], [*command, "bridge", *sys.argv[1:]])

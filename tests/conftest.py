import asyncio
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from crawlsuite.demo.server import serve

MODEL = "Xenova/all-MiniLM-L6-v2"
BENCHMARKS = Path(__file__).parents[1] / "fixtures/benchmarks.csv"  # Teas of the model shops.
PATIENCE = 240  # Seconds. It only has to tell a hang from a busy machine.
PATIENTLY = "-s", f"DOWNLOAD_TIMEOUT={PATIENCE}"  # For a crawl that a `Gate` holds.


class Gate:
    """A site that holds its requests from when `is_due` says so until it is opened.

    So a crawl is still under way when a test acts on it, however slow the test is.
    """

    def __init__(self, site, is_due):
        self.site, self.is_due = site, is_due
        self.is_holding = self.is_open = False

    async def __call__(self, request):
        while not self.is_open and self.is_due():
            self.is_holding = True
            await asyncio.sleep(0.01)
        return await self.site(request)


def halfway(shop):
    """A gate that shuts once half of a model shop's products have been asked for."""
    paths = {record.path for record in shop.products}
    return Gate(shop, lambda: 2 * len(paths & shop.hits.keys()) >= len(paths))


class Workspace:
    """A folder in which `crawlsuite` runs as a real process."""

    def __init__(self, folder):
        self.folder = folder
        self.database = folder / "app.db"
        ours = ("APP_", "PROXY_URL", "ZYTE_", "CRAWLER_API_", "SCRAPY_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.env["APP_EMBEDDING_MODEL"] = MODEL
        self.env["ARTICLE_TIMEOUT"] = "60"  # A browser on a busy machine may need over 10 s.
        self.cleanup = ExitStack()

    def serve(self, site, **options):
        return self.cleanup.enter_context(serve(site, **options))

    def start(self, *words, **arguments):
        words += tuple(w for k, v in arguments.items() for w in ("-a", f"{k}={v}"))
        log = self.cleanup.enter_context((self.folder / f"{time.time_ns()}.log").open("a+"))
        process = subprocess.Popen(
            [sys.executable, "-m", "crawlsuite", *map(str, words)],
            cwd=self.folder,
            env=self.env,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        process.log = log
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.kill)
        return process

    def finish(self, process, status=0):
        process.wait(timeout=PATIENCE)
        process.log.seek(0)
        output = process.log.read()
        assert process.returncode == status, output
        assert "Traceback" not in output, output
        return output

    def run(self, *words, status=0, **arguments):
        """Run a command, check its exit status, and return all that it printed."""
        return self.finish(self.start(*words, **arguments), status)

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def script(self, statements):
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(statements)

    def column(self, statement, *values):
        return [row[0] for row in self.sql(statement, *values)]

    def feed(self, name):
        return json.loads((self.folder / name).read_text())

    def last_run(self):
        status, account = self.sql("SELECT status, account FROM crawlsuite_runs ORDER BY id")[-1]
        return {"status": status, **json.loads(account)}

    def processes(self, pattern=""):
        """Those of ours that run in the workspace, whoever their parent now is."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = Path(process.cwd()).is_relative_to(self.folder)
                if is_ours and re.search(pattern, " ".join(process.cmdline())):
                    found.append(process)
        return found

    def wait_until_stopping(self):
        """Until a crawl, ours or scrapyd's, has heard a signal."""
        logs = partial(self.folder.rglob, "*.log")
        self.wait_for(lambda: any(b"shutting down gracefully" in f.read_bytes() for f in logs()))

    def wait_for(self, condition, seconds=PATIENCE):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.02)


@pytest.fixture
def work(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.cleanup:
        yield workspace


@pytest.fixture
def between_turns(work, monkeypatch):
    """Makes long writes give way after every step, to a function that is given the workspace."""

    def run(function):
        clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: function(work))
        monkeypatch.setattr("crawlsuite.storage.database.TURN_SECONDS", 0)
        monkeypatch.setattr("crawlsuite.storage.database.time", clock)

    return run


def crash(work):
    raise KeyboardInterrupt


def free_port():
    """A connection that has just closed keeps the system from handing its port to another test."""
    with (
        socket.create_server(("127.0.0.1", 0)) as probe,
        socket.create_connection(probe.getsockname()),
    ):
        probe.accept()[0].close()
        return probe.getsockname()[1]


@pytest.fixture
def postgres(work):
    """Points the workspace at a new PostgreSQL server, with a password."""
    psycopg = pytest.importorskip("psycopg")
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def run(*command):
        return subprocess.check_output(command, user=user, cwd="/", text=True).strip()

    folder, port = Path(run("mktemp", "-d")), free_port()
    work.cleanup.callback(shutil.rmtree, folder)
    (folder / "password").write_text("open-sesame")
    data, control = folder / "data", Path(initdb).with_name("pg_ctl")
    run(
        initdb,
        data,
        "-U",
        "hub",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-sync",
        f"--pwfile={folder}/password",
    )
    options = f"-p {port} -k {folder} -h 127.0.0.1 -F"
    run(control, "start", "-D", data, "-l", folder / "log", "-o", options)
    work.cleanup.callback(run, control, "stop", "-D", data, "-m", "immediate")
    url = work.env["APP_DATABASE_URL"] = f"postgresql://hub:open-sesame@127.0.0.1:{port}/postgres"
    connection = work.cleanup.enter_context(psycopg.connect(url, autocommit=True))

    def sql(statement, *values):
        cursor = connection.execute(statement.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else []

    work.sql = sql

"""`export`, `report` and `status` on a database in a folder that they cannot write."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from crawlsuite.storage.database import db, lock, open_database

DUMP = (Path(__file__).parents[2] / "fixtures/released.sql").read_text(encoding="utf-8")
# Without this, root writes whatever the permissions say.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def shelf(work):
    (folder := work.folder / "shelf #1").mkdir()
    (work.folder / "tmp").mkdir()
    work.database = folder / "app.db"
    work.env |= {"APP_DATABASE_URL": str(work.database), "TMPDIR": str(work.folder / "tmp")}
    return folder


def run_read_only(work, *words, status=0):
    folder = work.database.parent
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    command = [*AS_A_USER, sys.executable, "-m", "crawlsuite", *words]
    ended = subprocess.run(command, cwd=work.folder, env=work.env, capture_output=True, text=True)
    for path, mode in modes.items():
        path.chmod(mode)
    assert ended.returncode == status, ended.stderr
    assert not list((work.folder / "tmp").iterdir())
    return ended.stdout + ended.stderr


def test_a_released_database_is_read_and_left_as_it_is(work, shelf):
    work.script(f"PRAGMA journal_mode = wal; {DUMP}")
    products, before = work.sql("SELECT 1 FROM products"), work.database.read_bytes()
    run_read_only(work, "export", "products", "-o", "products.json")
    assert len(work.feed("products.json")) == len(products)
    run_read_only(work, "report", "-o", "report.html")
    assert "OWN-01" in (work.folder / "report.html").read_text(encoding="utf-8")
    assert "rusteaco" in run_read_only(work, "status")
    (refusal,) = run_read_only(work, "match", status=1).splitlines()
    assert "Cannot open the database" in refusal
    assert work.database.read_bytes() == before


@pytest.mark.parametrize("writer", ["alive", "killed", "killed, in a copy without the index"])
def test_commits_that_are_still_in_the_log_are_read(work, shelf, writer):
    work.script(f"PRAGMA journal_mode = wal; {DUMP}")
    with closing(sqlite3.connect(work.database)) as hub:
        with hub:
            hub.execute("UPDATE products SET name = 'Renamed'")
        if writer != "alive":
            left_out = shutil.ignore_patterns("*-shm" if "index" in writer else "")
            work.database = shutil.copytree(shelf, work.folder / "copy", ignore=left_out) / "app.db"
            work.env["APP_DATABASE_URL"] = str(work.database)
        run_read_only(work, "export", "products", "-o", "products.json")
    assert {product["name"] for product in work.feed("products.json")} == {"Renamed"}


def test_a_live_run_is_told_from_a_killed_one(work, shelf):
    open_database(str(work.database))
    db.close()
    for name in ("live", "killed", "without a lock file"):
        work.sql(
            "INSERT INTO crawlsuite_runs (spider, subject, status, started_at, account)"
            " VALUES ('store', ?, 'running', datetime('now'), '{}')",
            name,
        )
    with lock("killed"):
        pass
    with lock("live"):
        runs = json.loads(run_read_only(work, "status", "--json"))["runs"]
    assert [run["status"] for run in runs] == ["interrupted", "interrupted", "running"]


def test_a_read_only_postgresql_server(work, postgres):
    work.run("status")
    work.sql("ALTER ROLE hub SET default_transaction_read_only = on")
    work.run("status")
    work.run("export", "prices", "-o", "prices.csv")
    work.run("report", "-o", "report.html")

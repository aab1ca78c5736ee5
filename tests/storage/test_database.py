import subprocess
import sys

import pytest
from peewee import SQL, OperationalError, Select

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.database import db, open_database, streamed, transaction

OPEN = "from crawlsuite.storage.database import *; input(); open_database('app.db')"


def test_five_processes_open_a_new_database_at_once(work):
    command = [sys.executable, "-c", OPEN]
    openers = [subprocess.Popen(command, cwd=work.folder, stdin=subprocess.PIPE) for _ in range(5)]
    for opener in openers:
        opener.stdin.write(b"\n")
        opener.stdin.close()
    assert [opener.wait() for opener in openers] == [0] * 5
    numbers = work.column("SELECT number FROM crawlsuite_migrations")
    assert numbers == list(range(1, len(numbers) + 1))
    assert work.column("PRAGMA journal_mode") == ["wal"]


def test_a_database_from_a_later_release_is_refused(work):
    open_database(str(work.database))
    db.close()
    work.sql("INSERT INTO crawlsuite_migrations VALUES (9999)")
    with pytest.raises(CrawlsuiteError, match="newer crawlsuite"):
        open_database(str(work.database))


def test_another_kind_of_file_is_left_alone(work):
    work.database.write_text("my notes\n" * 100)
    with pytest.raises(CrawlsuiteError, match="not a database"):
        open_database(str(work.database))
    assert work.database.read_text() == "my notes\n" * 100


def test_a_full_disk_is_named_and_not_the_rollback_that_follows(work):
    open_database(str(work.database))
    db.execute_sql("CREATE TABLE notes (text)")
    db.execute_sql("PRAGMA max_page_count = 1")  # It stops at the present size.
    with pytest.raises(OperationalError, match="disk is full"), transaction(), transaction():
        db.execute_sql("INSERT INTO notes VALUES (?)", ["tea" * 100_000])
    db.close()


@pytest.mark.usefixtures("postgres")
def test_postgresql_keeps_a_streamed_result_on_the_server(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    open_database(work.env["APP_DATABASE_URL"])
    with db.connection_context():
        rows = streamed(Select(columns=[SQL("generate_series(1, 5000)")]))
        assert next(rows) == (1,)
        assert db.execute_sql("SELECT count(*) FROM pg_cursors").fetchone() == (1,)
        assert list(rows)[-1] == (5000,)
        with pytest.raises(CrawlsuiteError, match="division by zero"):
            list(streamed(Select(columns=[SQL("1 / 0")])))

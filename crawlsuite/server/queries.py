"""Whether the database has changed."""

from peewee import SqliteDatabase

from crawlsuite.storage.database import db


def data_version() -> str:
    """It differs from this thread's last answer if another connection has written since."""
    is_sqlite = isinstance(db.obj, SqliteDatabase)  # type: ignore[attr-defined]
    question = "PRAGMA data_version" if is_sqlite else "SELECT pg_current_snapshot()::text"
    return str(db.execute_sql(question).fetchone()[0])

"""A database as the hub application makes it, before crawlsuite has opened it."""

import re
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

_SEARCHED = ("name", "sku", "category", "description")
_NAMES, _NEW, _OLD = (", ".join(row + name for name in _SEARCHED) for row in ("", "new.", "old."))
_ADD = f"INSERT INTO products_fts (rowid, {_NAMES}) VALUES (new.id, {_NEW});"
_REMOVE = (
    f"INSERT INTO products_fts (products_fts, rowid, {_NAMES}) VALUES ('delete', old.id, {_OLD});"
)
_FULL_TEXT = f"""
CREATE VIRTUAL TABLE products_fts USING fts5({_NAMES}, content='products', content_rowid='id');
CREATE TRIGGER added AFTER INSERT ON products BEGIN {_ADD} END;
CREATE TRIGGER removed AFTER DELETE ON products BEGIN {_REMOVE} END;
CREATE TRIGGER changed AFTER UPDATE ON products BEGIN {_REMOVE} {_ADD} END;
"""


def make_hub_database(path: Path) -> None:
    """It has the shared tables without our indexes, and a full-text index that triggers feed."""
    ours = (files("crawlsuite.storage.migrations") / "0001_hub.sql").read_text("utf-8")
    tables = re.sub(r"CREATE INDEX .*", "", ours).format(id="INTEGER PRIMARY KEY", blob="BLOB")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {tables} {_FULL_TEXT}")

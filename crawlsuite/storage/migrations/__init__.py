"""Applies the numbered SQL files in this folder, each once. A released file never changes."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.engines import Engine

HUB_TABLES = 1


def migrate(db: Engine) -> None:
    scripts = {int(f.name[:4]): f for f in files(__name__).iterdir() if f.name.endswith(".sql")}
    execute: Callable[[str], Any] = db.execute_sql
    if not db.table_exists("crawlsuite_migrations"):  # A read-only server refuses even to try.
        execute("CREATE TABLE IF NOT EXISTS crawlsuite_migrations (number INTEGER PRIMARY KEY)")
    applied = {number for (number,) in execute("SELECT number FROM crawlsuite_migrations")}
    if applied - scripts.keys():
        raise CrawlsuiteError("A newer crawlsuite has written this database. Upgrade to open it.")
    for number in sorted(scripts.keys() - applied):
        with db.writing():
            if number != HUB_TABLES or not db.table_exists("crawlers"):
                script = scripts[number].read_text("utf-8").format_map(db.column_types)
                for statement in filter(str.strip, script.split(";\n")):
                    execute(statement)
            execute(f"INSERT INTO crawlsuite_migrations VALUES ({number})")

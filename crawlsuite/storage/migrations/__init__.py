"""Applies the numbered SQL files in this folder, each once. A released file never changes."""

from importlib.resources import files

from peewee import SqliteDatabase

from crawlsuite.errors import CrawlsuiteError

HUB_TABLES = 1
COLUMN_TYPES = {"id": "INTEGER PRIMARY KEY", "blob": "BLOB"}


def migrate(db: SqliteDatabase) -> None:
    scripts = {int(f.name[:4]): f for f in files(__name__).iterdir() if f.name.endswith(".sql")}
    db.execute_sql("CREATE TABLE IF NOT EXISTS crawlsuite_migrations (number INTEGER PRIMARY KEY)")
    applied = {number for (number,) in db.execute_sql("SELECT number FROM crawlsuite_migrations")}
    if applied - scripts.keys():
        raise CrawlsuiteError("A newer crawlsuite has written this database. Upgrade to open it.")
    for number in sorted(scripts.keys() - applied):
        with db.atomic("IMMEDIATE"):
            if number != HUB_TABLES or not db.table_exists("crawlers"):
                script = scripts[number].read_text("utf-8").format_map(COLUMN_TYPES)
                for statement in filter(str.strip, script.split(";\n")):
                    db.execute_sql(statement)
            db.execute_sql(f"INSERT INTO crawlsuite_migrations VALUES ({number})")

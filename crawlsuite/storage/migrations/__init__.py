"""Applies the numbered SQL files in this folder, each once. A released file never changes."""

from importlib.resources import files

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.engines import Engine

HUB_TABLES = 1


def migrate(db: Engine) -> None:
    scripts = {int(f.name[:4]): f for f in files(__name__).iterdir() if f.name.endswith(".sql")}
    db.execute_sql("CREATE TABLE IF NOT EXISTS crawlsuite_migrations (number INTEGER PRIMARY KEY)")
    applied = {number for (number,) in db.execute_sql("SELECT number FROM crawlsuite_migrations")}
    if applied - scripts.keys():
        raise CrawlsuiteError("A newer crawlsuite has written this database. Upgrade to open it.")
    for number in sorted(scripts.keys() - applied):
        with db.writing():
            if number != HUB_TABLES or not db.table_exists("crawlers"):
                script = scripts[number].read_text("utf-8").format_map(db.column_types)
                for statement in filter(str.strip, script.split(";\n")):
                    db.execute_sql(statement)
            db.execute_sql(f"INSERT INTO crawlsuite_migrations VALUES ({number})")

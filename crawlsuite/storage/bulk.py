"""Many rows in few statements. peewee builds SQL value by value, which costs more than the SQL."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar, cast

from peewee import SQL, Model, __exception_wrapper__  # type: ignore[attr-defined]

from crawlsuite.storage.database import db, give_way
from crawlsuite.storage.engines import Engine

MAX_VALUES = 30_000  # SQLite takes 32,766 in a statement.
DELETED_AT_ONCE = 5000

T = TypeVar("T")


def chunked(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """By default, in lists that suit `IN (...)`."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def listed(values: Sequence[Any]) -> Any:
    """For `in_()`, which takes far longer over a plain list."""
    return SQL(f"({', '.join([db.param] * len(values))})", values)


def upsert(model: type[Model], rows: Iterable[dict[str, Any]], *, key: Sequence[str] = ()) -> None:
    """Insert rows with the same two or more columns. With `key`, an existing row is updated."""
    rows = list(rows)
    if not rows:
        return
    columns = list(rows[0])
    names = ", ".join(f'"{column}"' for column in columns)
    marks = f"({', '.join([db.param] * len(columns))})"
    conflict = ""
    if key:
        updates = ", ".join(f'"{c}" = excluded."{c}"' for c in columns if c not in key)
        action = f"UPDATE SET {updates}" if updates else "NOTHING"
        conflict = f" ON CONFLICT ({', '.join(key)}) DO {action}"
    for chunk in chunked(rows, MAX_VALUES // len(columns)):
        values = ", ".join([marks] * len(chunk))
        db.execute_sql(
            f"INSERT INTO {model._meta.table_name} ({names}) VALUES {values}{conflict}",
            list(chain.from_iterable(map(itemgetter(*columns), chunk))),
        )


def execute_many(statement: str, rows: Sequence[Sequence[Any]]) -> int:
    """Run a statement with `?` marks for each row of values. Returns how many rows it changed."""
    cursor = db.cursor()
    with __exception_wrapper__:  # peewee has no executemany, nor a public way to its errors.
        cursor.executemany(statement.replace("?", db.param), rows)
    return int(cursor.rowcount)


def delete_in_turns(table: str, condition: str, *values: Any) -> None:
    """For any number of rows. The condition has a `?` mark for each value."""
    address = cast(Engine, db).row_address
    some = f"SELECT {address} FROM {table} WHERE {condition} LIMIT {DELETED_AT_ONCE}"
    while execute_many(f"DELETE FROM {table} WHERE {address} IN ({some})", [values]):
        give_way()

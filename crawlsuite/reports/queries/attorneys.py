"""The export of attorneys: everybody, or what has changed."""

from collections.abc import Iterable, Iterator
from typing import Any

from peewee import JOIN, SQL, Case, Value, fn

from crawlsuite.directory.queries import (
    COLUMNS,
    LIST_COLUMNS,
    AttorneyRow,
    Move,
    Presence,
    Sighting,
)
from crawlsuite.extract.cells import LIST_SEPARATOR
from crawlsuite.reports.queries.exports import Export, Row, stored_name
from crawlsuite.storage.database import streamed

PERSON = (*COLUMNS, "last_seen_at", "unlisted_at")
CHANGE = ("change", "changed_at", "previous_firm_name", "previous_address")


def attorneys(city: str | None = None, area: str | None = None, since: str | None = None) -> Export:
    """Those who were listed under this city and area, wherever their office is."""
    city = None if city is None else stored_name(Sighting.city, city, "city")
    area = None if area is None else stored_name(Sighting.area, area, "area")
    times = _times(city)
    # A record was read from a page, so its person was seen then, in one city or another.
    last_seen = (
        times.c.last_seen_at if city else fn.COALESCE(times.c.last_seen_at, AttorneyRow.scraped_at)
    )
    people = (
        AttorneyRow.select(*(getattr(AttorneyRow, name) for name in COLUMNS))
        .select_extend(last_seen, times.c.unlisted_at)
        .join(times, JOIN.LEFT_OUTER, on=times.c.uuid == AttorneyRow.uuid)
    )
    wanted = [(Sighting.city, city), (Sighting.area, area)]
    if filters := [column == name for column, name in wanted if name]:
        people = people.where(AttorneyRow.uuid.in_(Sighting.select(Sighting.uuid).where(*filters)))
    if since is None:
        return Export(PERSON, _rows([people.order_by(AttorneyRow.uuid)]))
    return Export((*PERSON, *CHANGE), _rows(_changes(people, times, since)))


def _times(city: str | None) -> Any:
    """When each person came and went, in one city or over all of theirs."""
    is_listed = Presence.is_result & Presence.unlisted_at.is_null()
    has_stayed = is_listed & Presence.returned_at.is_null()
    first_seen, last_seen = fn.MIN(Presence.first_seen_at), fn.MAX(Presence.last_seen_at)
    unlisted = fn.MAX(Presence.unlisted_at)
    has_left = _nowhere(is_listed) & (unlisted >= fn.COALESCE(last_seen, ""))
    query = Presence.select(
        Presence.uuid,
        _only_if(_nowhere(Presence.first_seen_at.is_null()), first_seen).alias("first_seen_at"),
        last_seen.alias("last_seen_at"),
        _only_if(has_left, unlisted).alias("unlisted_at"),
        _only_if(_nowhere(has_stayed), fn.MAX(Presence.returned_at)).alias("returned_at"),
    )
    return (
        (query.where(Presence.city == city) if city else query)
        .group_by(Presence.uuid)
        .alias("times")
    )


def _only_if(condition: Any, value: Any) -> Any:
    return Case(None, [(condition, value)])


def _nowhere(condition: Any) -> Any:
    """Whether it holds in none of a person's cities."""
    return fn.COUNT(_only_if(condition, 1)) == 0


def _changes(people: Any, times: Any, since: str) -> Iterator[Any]:
    def changed(name: str, at: Any, *previous: Any) -> Any:
        query = people.select_extend(Value(name), at, *(previous or [SQL("NULL")] * 2))
        return query.where(at >= since).order_by(at, AttorneyRow.uuid)

    yield changed("new", times.c.first_seen_at)
    moves = changed("moved", Move.moved_at, Move.previous_firm_name, Move.previous_address)
    yield moves.join_from(AttorneyRow, Move, on=Move.uuid == AttorneyRow.uuid).order_by(Move.id)
    yield changed("no_longer_listed", times.c.unlisted_at)
    yield changed("listed_again", times.c.returned_at).where(times.c.unlisted_at.is_null())


def _rows(queries: Iterable[Any]) -> Iterator[Row]:
    lists = [COLUMNS.index(name) for name in LIST_COLUMNS]
    for query in queries:
        for row in map(list, streamed(query)):
            for i in lists:
                row[i] = row[i].split(LIST_SEPARATOR) if row[i] else []
            yield row

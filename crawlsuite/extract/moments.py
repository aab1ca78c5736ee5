"""Reads a moment as a person types it: a date, a time, `yesterday` or `7d`."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

_DATE_FORMATS = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%Y-%m-%d")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_SPAN = re.compile(r"([0-9]+) ?([hdw])")
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def read_moment(text: str, now: datetime | None = None) -> datetime:
    """In UTC, as is a time with no offset. A `ValueError` says how to write it instead."""
    typed, now = text.strip(), (now or datetime.now(UTC)).astimezone(UTC)
    if (days := _DAYS_AGO.get(typed.lower())) is not None:
        return datetime.combine(now.date() - timedelta(days), time(), UTC)
    readings = set()
    with suppress(ValueError, OverflowError):
        if span := _SPAN.fullmatch(typed.lower()):
            readings.add(now - int(span[1]) * _UNITS[span[2]])
        else:
            moment = datetime.fromisoformat(typed)
            readings.add(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC))
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            readings.add(datetime.strptime(typed, date_format).replace(tzinfo=UTC))
    if len(readings) > 1:
        either = " or ".join(str(reading.date()) for reading in sorted(readings))
        raise ValueError(f"{text!r} is ambiguous. Write {either}.")
    if not readings:
        raise ValueError(f"{text!r} is not a date. Write it as YYYY-MM-DD, yesterday or 7d.")
    return readings.pop()

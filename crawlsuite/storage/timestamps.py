"""Times as the hub writes them: UTC text."""

from datetime import UTC, datetime, timedelta


def timestamp(ago: timedelta = timedelta()) -> str:
    return f"{datetime.now(UTC) - ago:%Y-%m-%d %H:%M:%S}"

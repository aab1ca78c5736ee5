"""Reads spider arguments, which arrive as text. A wrong one is a wrong call: exit status 2."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from scrapy.exceptions import UsageError
from w3lib.url import safe_url_string

from crawlsuite.extract.moments import read_moment
from crawlsuite.extract.urls import is_web_url

FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off", ""), False
)


def flag(name: str, value: str) -> bool:
    try:
        return FLAGS[str(value).strip().lower()]
    except KeyError:
        raise UsageError(f"{name} must be 1 or 0, not {value!r}") from None


def count(name: str, value: str | None) -> int | None:
    if value is None:
        return None
    if not str(value).strip().isdecimal() or int(value) < 1:
        raise UsageError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)


def share(name: str, value: str | float) -> float:
    with suppress(TypeError, ValueError):
        if 0 <= float(value) <= 1:
            return float(value)
    raise UsageError(f"{name} must be a number from 0 to 1, not {value!r}")


def seconds(name: str, value: str | float) -> float:
    with suppress(TypeError, ValueError):
        if 0 < float(value) <= 86_400:
            return float(value)
    raise UsageError(f"{name} must be a number of seconds, up to a day, not {value!r}")


def moment(name: str, value: str | None) -> datetime | None:
    try:
        return read_moment(value) if value else None
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"\w[\w .:-]{0,99}", text))


def name(argument: str, value: str) -> str:
    if not is_name(value.strip()):
        raise UsageError(f"{argument} must be a short name of letters and digits, not {value!r}")
    return value.strip()


def address(name: str, value: str) -> str:
    if not is_web_url(value.strip()):
        raise UsageError(f"{name} must be an http:// or https:// address, not {value[:200]!r}")
    return safe_url_string(value.strip())


def choices(name: str, value: str, known: Sequence[str]) -> list[str]:
    """Some of `known`, with commas between them."""
    chosen = value.lower().replace(",", " ").split()
    if unknown := [word for word in chosen if word not in known]:
        raise UsageError(f"{name} takes {', '.join(known)}, and not {unknown[0]!r}")
    return chosen

"""Reads spider arguments, which arrive as text. A wrong one is a wrong call: exit status 2."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path

from scrapy.exceptions import UsageError
from w3lib.url import safe_url_string

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.moments import read_moment
from crawlsuite.extract.urls import LINK_TITLES, as_typed, is_web_url

MAX_LIST_BYTES = 64 * 1024 * 1024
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


def url_list(value: str) -> list[str]:
    """The entries of one URL, a JSON list, a file with one a line or a table, as given."""
    value = value.strip()
    if value.startswith("["):
        text = value
    elif "://" in value:
        text = re.sub(r"(,\s*|\s+)(?=https?://)", "\n", value)  # Several may be typed in a row.
    else:
        text = _read_file(Path(value))
    if text.lstrip().startswith("["):
        entries = _read_json(text)
    else:
        entries = _below_title([line.strip().strip("\"'") for line in text.splitlines()])
    return list(dict.fromkeys(entry for entry in entries if entry and not entry.startswith("#")))


def _below_title(lines: list[str]) -> list[str]:
    """A spreadsheet of one column has that column's title on top, and perhaps a heading above."""
    top = takewhile(lambda line: not as_typed(line), lines)
    titled = [number for number, line in enumerate(top, 1) if line.lower() in LINK_TITLES]
    return lines[max(titled, default=0) :]


def _read_json(text: str) -> list[str]:
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'urls is not a JSON list like ["https://…"]: {error}') from None
    if not all(isinstance(entry, str) for entry in entries):
        raise UsageError("urls must list only addresses, each in quotes")
    return [entry.strip() for entry in entries]


def _read_file(path: Path) -> str:
    from crawlsuite.extract.link_tables import links_in_table

    try:
        if path.expanduser().stat().st_size > MAX_LIST_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_LIST_BYTES >> 20} MB")
        data = path.expanduser().read_bytes()
        text = "" if data.startswith(b"PK\3\4") else data.decode("utf-8-sig")
        may_be_table = path.expanduser().is_file() and data and not text.lstrip().startswith("[")
        links = links_in_table(path.expanduser()) if may_be_table else None
        return text if links is None else "\n".join(links)
    except CrawlsuiteError as error:
        raise UsageError(str(error)) from None
    except OSError as error:
        raise UsageError(
            f"urls must be an http(s) address, a JSON list or a file; {path}: {error.strerror}"
        ) from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def choices(name: str, value: str, known: Sequence[str]) -> list[str]:
    """Some of `known`, with commas between them."""
    chosen = value.lower().replace(",", " ").split()
    if unknown := [word for word in chosen if word not in known]:
        raise UsageError(f"{name} takes {', '.join(known)}, and not {unknown[0]!r}")
    return chosen

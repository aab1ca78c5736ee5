"""Reads the `urls` argument: addresses that are typed, in JSON, or in a file."""

import json
import re
from itertools import takewhile
from pathlib import Path

from scrapy.exceptions import UsageError

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.decoding import encoding_of
from crawlsuite.extract.urls import LINK_TITLES, as_typed

MAX_LIST_BYTES = 64 * 1024 * 1024


def url_list(value: str) -> list[str]:
    """The entries of one URL, a JSON list, a file with one a line or a table, as given."""
    value = value.strip()
    if not value:
        raise UsageError("give -a urls= a URL, a JSON list, or a file with one URL a line")
    if value.startswith("["):
        source, entries = "urls", _entries(value)
    elif "://" in value:  # Several may be typed in a row.
        source, entries = "urls", _entries(re.sub(r"(,\s*|\s+)(?=https?://)", "\n", value))
    else:
        source, entries = value, _read_file(Path(value).expanduser())
    if not entries:
        raise UsageError(f"{source} lists no addresses")
    return entries


def _entries(text: str) -> list[str]:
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


def _read_file(path: Path) -> list[str]:
    data = _bytes_of(path)
    is_workbook = data.startswith(b"PK\3\4")
    encoding = "utf-8" if is_workbook else encoding_of(data)
    try:
        entries = _entries(_lines(path, "" if is_workbook else data.decode(encoding), encoding))
    except CrawlsuiteError as error:
        raise UsageError(str(error)) from None
    except UnicodeError:
        raise UsageError(f"{path} is neither XLSX nor text. Save it as XLSX or UTF-8.") from None
    # Any other encoding is a guess. That is good enough for the other columns, but no address.
    if not encoding.startswith("utf-"):
        for address in filter(as_typed, entries):
            if not address.isascii():
                raise UsageError(
                    f"{path} does not say its encoding, so {address[:200]} may be misread. "
                    "Save it as XLSX or UTF-8."
                )
    return entries


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"urls must be an http(s) address, a JSON list or a file; {path}: {error.strerror}"
        ) from None
    if len(data) > MAX_LIST_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_LIST_BYTES >> 20} MB")
    return data


def _lines(path: Path, text: str, encoding: str) -> str:
    """The file's text, or if it is a table, its column of addresses."""
    from crawlsuite.extract.link_tables import links_in_table

    text = text.removeprefix("\ufeff").lstrip()
    if "\0" in text.partition("\n")[0]:
        raise UnicodeError
    if text.startswith(("{", "<")):
        raise UsageError(f"{path} is no list of links. For a feed or sitemap, give its address.")
    may_be_table = path.is_file() and not text.startswith("[")
    links = links_in_table(path, encoding) if may_be_table else None
    return text if links is None else "\n".join(links)

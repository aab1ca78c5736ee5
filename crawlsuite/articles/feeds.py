"""The stories that an RSS, Atom or JSON feed or a sitemap lists."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from time import struct_time
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.json_values import objects
from crawlsuite.extract.markup import absolute_url, clean
from crawlsuite.extract.sitemaps import decoded, mended_xml, read_sitemap
from crawlsuite.extract.urls import is_web_url

_NEWS = ("rss", "feed", "RDF")
_OPENING = 4000  # The root is named within so many characters.
_ROOT = re.compile(r"<(?:[\w.-]+:)?([A-Za-z]+)")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_WARNINGS = re.compile(r"\A(?:<br|Warning:|Notice:|Deprecated:).*?(?=<\?xml\s)", re.DOTALL)
_ONLY_ADDRESSES = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+https?://\S++)++\s*+")
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:(?:\\?/){2}jsonfeed\.org\\?/')
_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")
_NO_TIME = re.compile(r"\d{4}(?:-\d\d){0,2}")


class Entry(NamedTuple):
    url: str
    date: str | None = None  # ISO 8601: of publication if that is known, or else of the last edit.
    title: str | None = None
    published: str | None = None

    def is_before(self, moment: datetime | None) -> bool:
        """An entry with no date may be new. One with no time may be from late in its day."""
        if moment and self.date:
            if _NO_TIME.fullmatch(self.date):
                return self.date < moment.astimezone(UTC).isoformat()[: len(self.date)]
            with suppress(ValueError):
                when = datetime.fromisoformat(self.date)
                return when.replace(tzinfo=when.tzinfo or UTC) < moment
        return False


class Feed(NamedTuple):
    stories: list[Entry]
    sitemaps: list[Entry]  # Those of an index.
    is_cut_short: bool = False


def is_feed(body: bytes) -> bool:
    if body.startswith(b"\x1f\x8b") or _ONLY_ADDRESSES.fullmatch(body) or _is_json_feed(body):
        return True
    return _root(decoded(body[:_OPENING])[0]) in (*_NEWS, "urlset", "sitemapindex")


def read_feed(body: bytes, url: str) -> Feed | None:
    if _is_json_feed(body):
        return _read_json_feed(decoded(body)[0], url)
    if _root(text := decoded(body)[0]) in _NEWS:
        return _read_news(text, url)
    if (sitemap := read_sitemap(body, url)) is None:
        return None
    pages, sitemaps = (
        [Entry(one, sitemap.dates.get(one)) for one in urls]
        for urls in (sitemap.pages, sitemap.sitemaps)
    )
    return Feed(pages, sitemaps, sitemap.is_cut_short)


def _read_news(text: str, url: str) -> Feed:
    import feedparser  # type: ignore[import-untyped]

    # Given bytes, feedparser would try them as a file's name.
    parsed = feedparser.parse(BytesIO(mended_xml(text)), response_headers={"content-location": url})
    stories = []
    for entry in parsed.entries:
        published = _iso(entry.get("published_parsed"))
        date = published or _iso(entry.get("updated_parsed"))
        if not parsed.version.startswith("atom"):
            published = date  # feedparser calls RSS's `dc:date` an update.
        if is_web_url(link := entry.get("feedburner_origlink") or entry.get("link", "")):
            stories.append(Entry(link, date, _title(entry), published))
    is_closed = re.search(r"</(?:[\w.-]+:)?(?:rss|feed|RDF)\s*>", text)
    return Feed(stories, [], is_cut_short=not is_closed)


def _is_json_feed(body: bytes) -> bool:
    return bool(_JSON_OBJECT.match(body) and _JSON_FEED.search(body))


def _read_json_feed(text: str, url: str) -> Feed:
    try:
        items = json.loads(text, strict=False).get("items")
    except (ValueError, RecursionError):
        return Feed([], [], is_cut_short=True)
    return Feed([entry for item in objects(items) if (entry := _json_entry(item, url))], [])


def _json_entry(item: dict[str, Any], base: str) -> Entry | None:
    """An `id` is often the story's address, but a relative one is a mere name."""
    said = {name: value for name, value in item.items() if isinstance(value, str)}
    link = said.get("url") or said.get("external_url")
    address = absolute_url(base, link) if link else said.get("id")
    if not (address and is_web_url(address)):
        return None
    published, modified = (_utc(said.get(f"date_{name}", "")) for name in ("published", "modified"))
    return Entry(address, published or modified, clean(said.get("title", "")), published)


def _utc(stamp: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return (
            stamp
            if _NO_TIME.fullmatch(stamp)
            else _iso(datetime.fromisoformat(stamp).utctimetuple())
        )
    return None


def _iso(when: struct_time | None) -> str | None:
    return "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}+00:00".format(*when) if when else None


def _title(entry: Any) -> str | None:
    title = entry.get("title", "")
    is_markup = "html" in entry.get("title_detail", {}).get("type", "")
    return clean(LexborHTMLParser(title).text() if is_markup else title)


def _root(text: str) -> str:
    start = _COMMENT.sub("", _WARNINGS.sub("", text[:_OPENING])).lstrip()
    return found[1] if start.startswith("<") and (found := _ROOT.search(start)) else ""

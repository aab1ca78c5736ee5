"""The stories that an RSS or Atom feed or a sitemap lists."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO
from typing import NamedTuple

from crawlsuite.extract.markup import clean
from crawlsuite.extract.sitemaps import read_sitemap
from crawlsuite.extract.urls import is_web_url

_ROOT = re.compile(rb"<(?:[\w.-]+:)?([A-Za-z]+)")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_ONLY_ADDRESSES = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+https?://\S++)++\s*+")


class Entry(NamedTuple):
    url: str
    date: str | None = None  # ISO 8601.
    title: str | None = None

    def is_before(self, moment: datetime | None) -> bool:
        """An entry with no date may be new. One with no time may be from late in its day."""
        if moment and self.date:
            with suppress(ValueError):
                when = datetime.fromisoformat(self.date)
                when += timedelta(days=1, seconds=-1) * (len(self.date) == len("2000-01-01"))
                return when.replace(tzinfo=when.tzinfo or UTC) < moment
        return False


class Feed(NamedTuple):
    stories: list[Entry]
    sitemaps: list[Entry]  # Those of an index.
    is_news: bool  # Its dates are of publication. A sitemap's are of the last edit.
    is_cut_short: bool = False


def is_feed(body: bytes) -> bool:
    kind = _root(body)
    is_packed = body.startswith(b"\x1f\x8b")
    known = ("rss", "feed", "RDF", "urlset", "sitemapindex")
    return is_packed or kind in known or bool(_ONLY_ADDRESSES.fullmatch(body))


def read_feed(body: bytes, url: str) -> Feed | None:
    if _root(body) in ("rss", "feed", "RDF"):
        return _read_news(body, url)
    if (sitemap := read_sitemap(body, url)) is None:
        return None
    pages, sitemaps = (
        [Entry(one, sitemap.dates.get(one)) for one in urls]
        for urls in (sitemap.pages, sitemap.sitemaps)
    )
    return Feed(pages, sitemaps, is_news=False, is_cut_short=sitemap.is_cut_short)


def _read_news(body: bytes, url: str) -> Feed:
    import feedparser  # type: ignore[import-untyped]

    # Given bytes, feedparser would try them as a file's name.
    parsed = feedparser.parse(BytesIO(body), response_headers={"content-location": url})
    stories = []
    for entry in parsed.entries:
        when = entry.get("published_parsed") or entry.get("updated_parsed")
        date = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}+00:00".format(*when) if when else None
        if is_web_url(link := entry.get("feedburner_origlink") or entry.get("link", "")):
            stories.append(Entry(link, date, clean(entry.get("title", ""))))
    is_closed = re.search(rb"</(?:[\w.-]+:)?(?:rss|feed|RDF)\s*>", body.replace(b"\0", b""))
    return Feed(stories, [], is_news=True, is_cut_short=not is_closed)


def _root(body: bytes) -> str:
    start = _COMMENT.sub(b"", body[:4000].replace(b"\0", b""))
    is_markup = start.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")
    return found[1].decode() if is_markup and (found := _ROOT.search(start)) else ""

"""What a page says about its article: title, description, author and date."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.json_values import linked_things, objects
from crawlsuite.extract.markup import absolute_url, attribute, clean, text_of

TITLE_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»/]|::)\s+|\s*[|｜]\s*")

_ARTICLE_TYPE = re.compile("Article|Posting|Report|Review|Recipe")
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date.issued", "dc.date", "dcterms.created", "pubdate", "publishdate", "date"),
)
_AUTHOR_NAMES = ("author", "article:author", "citation_author", "dc.creator", "byl")
_DATE_ELEMENTS = ('[itemprop="datePublished"]', "article time", "main time", "time")
_BYLINES = ('[itemprop="author"] [itemprop="name"]', '[rel="author"]', ".byline", ".author")
_BY = re.compile(r"^(?:(?:written |posted )?by|von|par|por|автор|作者)[\s:：]+", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)")
_BYLINE_DATE = re.compile(
    r"(?:,| on)? (\d\d? \w+ \d{4}|[A-Z]\w+ \d\d?, \d{4}|\d\d?\.\d\d\.\d{4}|\d{4}-\d\d-\d\d)\b"
)
_SPELLED_DATES = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%d.%m.%Y")
_DATE_PARSERS: tuple[Callable[[str], date], ...] = (
    date.fromisoformat,
    datetime.fromisoformat,
    parsedate_to_datetime,
)
_LONGEST_BYLINE = 100
_EARLIEST_YEAR = 1500  # Templates write a missing date as the year 1.


class Metadata:
    """Read at once, so the tree may change afterwards."""

    def __init__(self, tree: LexborHTMLParser, url: str = "") -> None:
        self._tree = tree
        self._things = linked_things(_linked_data(tree))
        self._article = next(
            (thing for thing in self._things if _ARTICLE_TYPE.search(str(thing.get("@type")))), {}
        )
        self._meta: dict[str, str] = {}
        for node in tree.css("meta[content]"):
            for key in ("property", "name", "itemprop"):
                if (name := attribute(node, key)) and (value := _text(attribute(node, "content"))):
                    self._meta.setdefault(name.lower(), value)
        self.tab_title = text_of(tree.css_first("title:not(svg title)"))
        self.heading = text_of(tree.css_first("h1"))
        self.title = self._title()
        self.description = next(
            self._named("description", "og:description", "twitter:description"), None
        )
        self.author = next(filter(None, map(_person, self._authors())), None)
        self.date = next(filter(None, map(_iso_date, self._dates())), None)
        self.canonical = self._canonical(url)
        self.is_paid = self._is_paid()
        count = str(self._article.get("wordCount"))
        self.word_count = int(count) if re.fullmatch("[0-9]{1,6}", count) else None

    def _canonical(self, url: str) -> str | None:
        base = self._tree.css_first("base[href]")
        url = (base and absolute_url(url, attribute(base, "href"))) or url
        links = self._tree.css('link[rel~="canonical" i]')
        stated = {absolute_url(url, attribute(link, "href")) for link in links} - {None}
        return stated.pop() if len(stated) == 1 else None

    def _is_paid(self) -> bool:
        parts = (self._article, *self._things, *objects(self._article.get("hasPart")))
        stated = (part["isAccessibleForFree"] for part in parts if "isAccessibleForFree" in part)
        free = next(stated, self._meta.get("isaccessibleforfree"))
        tier = self._meta.get("article:content_tier")
        return str(free).lower().endswith("false") or tier == "locked"

    def _named(self, *names: str) -> Iterator[str]:
        return (self._meta[name] for name in names if name in self._meta)

    def _title(self) -> str | None:
        site = self._meta.get("og:site_name", "").casefold()
        stated = [*self._named("og:title", "twitter:title"), _text(self._article.get("headline"))]
        titles = [t for t in (*stated, self.tab_title, self.heading) if t and t.casefold() != site]
        if not titles:
            return self.tab_title or self.heading
        title = titles[0]
        if not (breaks := list(TITLE_SEPARATOR.finditer(title))):
            return title
        first, last = breaks[0], breaks[-1]
        head, tail = title[: last.start()], title[last.end() :]
        if title[: first.start()].casefold() == site:
            return title[first.end() :] or title
        if tail.casefold() != site:
            if title == self.heading or (self.tab_title or "").startswith(f"{title} "):
                return title
            if self.heading and self.heading in title and len(self.heading) * 2 > len(title):
                return self.heading
            if len(tail) > len(head) and self.heading != head:
                return title
        return head or title

    def _authors(self) -> Iterator[str | None]:
        stated = self._article.get("author")
        known = {str(t["@id"]): t["name"] for t in self._things if "@id" in t and "name" in t}
        names = (
            (one.get("name") or known.get(str(one.get("@id")))) if isinstance(one, dict) else one
            for one in (stated if isinstance(stated, list) else [stated])
        )
        yield ", ".join(dict.fromkeys(filter(None, (_person(_text(name)) for name in names))))
        yield from self._named(*_AUTHOR_NAMES)
        for byline in self._bylines():
            yield _BYLINE_DATE.split(TITLE_SEPARATOR.split(byline)[0])[0]

    def _bylines(self) -> Iterator[str]:
        for css in _BYLINES:
            if (byline := text_of(self._tree.css_first(css))) and len(byline) <= _LONGEST_BYLINE:
                yield byline

    def _dates(self) -> Iterator[str]:
        for thing in (self._article, *self._things):
            yield _text(thing.get("datePublished")) or ""
        yield from self._named(*_DATE_NAMES)
        for css in _DATE_ELEMENTS:
            if node := self._tree.css_first(css):
                yield attribute(node, "datetime").strip() or text_of(node) or ""
        for byline in self._bylines():
            yield from _BYLINE_DATE.findall(byline)


def _linked_data(tree: LexborHTMLParser) -> Iterator[Any]:
    for script in tree.css('script[type="application/ld+json"]'):
        with suppress(ValueError, RecursionError):
            yield json.loads(script.text(), strict=False)


def _text(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    with suppress(ValueError):  # A character reference of thousands of digits.
        return clean(unescape(value))
    return None


def _person(name: str | None) -> str | None:
    return clean(_BY.sub("", name)) if name and "://" not in name else None


def _iso_date(text: str) -> str | None:
    moment = _moment(text) if text else None
    return moment.isoformat() if moment and moment.year >= _EARLIEST_YEAR else None


def _moment(text: str) -> date | None:
    for parse in _DATE_PARSERS:
        with suppress(ValueError, OverflowError):
            return parse(text)
    for form in _SPELLED_DATES:
        with suppress(ValueError):
            return datetime.strptime(text, form).date()
    if found := _YEAR_FIRST.match(text):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    return None

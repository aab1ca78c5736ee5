"""What a page states for machines, in `<meta>` tags and JSON-LD."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.json_values import linked_things, objects
from crawlsuite.extract.markup import attribute, clean

_ARTICLE_TYPE = re.compile("Article|Posting|Report|Review|Recipe|Question")
_SITE_TYPE = re.compile("WebSite|Organization")
_JSON_START = re.compile(r'\{\s*"|\[\s*\{')


class Statements:
    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._broken: list[str] = []
        things = linked_things(self._linked_data(tree))
        self.things = [thing for thing in things if thing.get("@type") != "Comment"]
        self.article = next(self.of_type(_ARTICLE_TYPE), {})
        self._meta: dict[str, list[str]] = {}
        for node in tree.css("meta[content]"):
            for key in ("property", "name", "itemprop"):
                if (name := attribute(node, key)) and (value := plain(attribute(node, "content"))):
                    values = self._meta.setdefault(name.lower(), [])
                    if key != "itemprop" or not values:  # Later ones are of replies and links.
                        values.append(value)
        names = [*self.meta("og:site_name", "application-name"), *_host_names(url)]
        names += (plain(thing.get("name")) or "" for thing in self.of_type(_SITE_TYPE))
        self._site_names = set(map(letters, names)) - {""}
        self.is_story = bool(self.article or self.meta("article:published_time"))

    def meta(self, *names: str) -> list[str]:
        return [value for name in names for value in self._meta.get(name, ())]

    def meta_like(self, pattern: re.Pattern[str]) -> list[str]:
        return self.meta(*filter(pattern.search, self._meta))

    def salvaged(self, key: str) -> list[str]:
        """The values of a key in JSON-LD that is broken."""
        return re.findall(rf'"{key}"\s*:\s*"([^"]*)"', " ".join(self._broken))

    def of_type(self, pattern: re.Pattern[str]) -> Iterator[dict[str, Any]]:
        return (thing for thing in self.things if pattern.search(str(thing.get("@type"))))

    def is_site(self, name: str) -> bool:
        return letters(name) in self._site_names

    def is_publisher(self, name: str) -> bool:
        """Whether this is the site's name, and the site is not a person's own."""
        things = (*self.things, *objects(self.article.get("author")))
        types = [
            str(t.get("@type")) for t in things if letters(str(t.get("name"))) == letters(name)
        ]
        is_person = any("Person" in kind for kind in types) and "Organization" not in types
        return self.is_site(name) and not (is_person and " " in name)

    def _linked_data(self, tree: LexborHTMLParser) -> Iterator[Any]:
        """Templates put comments, CDATA marks and semicolons around the JSON."""
        for node in tree.css('script[type="application/ld+json"], meta[name="script:ld+json"]'):
            text = (node.text() or attribute(node, "content")).replace("<![CDATA[", "")
            if start := _JSON_START.search(text):
                try:
                    yield json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
                except (ValueError, RecursionError):
                    self._broken.append(text)


def plain(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    with suppress(ValueError):  # A character reference of thousands of digits.
        return clean(unescape(value))
    return None


def letters(name: str) -> str:
    """A form in which "The Daily Post" and "dailypost" are equal."""
    return re.sub(r"^the|\W", "", name.casefold())


def _host_names(url: str) -> list[str]:
    with suppress(ValueError):
        host = (urlsplit(url).hostname or "").removeprefix("www.")
        return [host, host.partition(".")[2], *host.split(".")[-2:-1]]
    return []

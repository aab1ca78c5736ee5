"""The part of a site that is crawled: the language and market of its home page, and no other."""

import re
from collections import Counter
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from crawlsuite.extract.urls import belongs_to, site_of
from crawlsuite.shops.discovery.addresses import CHOICES, plain
from crawlsuite.shops.discovery.markets import Markets
from crawlsuite.shops.survey import Survey
from crawlsuite.shops.visit import Visit

_PREFIX = re.compile(r"https?://[^/]+/([a-z]{2}(?:[-_][a-z]{2})?)(?=[/?]|$)(.*)", re.IGNORECASE)


class Scope:
    def __init__(self, home: Visit, survey: Survey) -> None:
        self._home, self._survey = home.url, survey
        self._site, self._language = site_of(home.url), home.language
        page = home.document
        links = [url for url in page.links(page.select("a[href]")) if self._is_on_site(url)]
        # A home page at the root may still lead only to one language's pages.
        common, count = Counter(map(_prefix, links)).most_common(1)[0] if links else ("", 0)
        self._own = _prefix(home.url) or (common if count > max(2, len(links) / 2) else "")
        pairs = Counter(pair for url in links for pair in parse_qsl(urlsplit(url).query))
        usual = [pair for pair, count in pairs.items() if count > len(links) / 2]
        given = parse_qsl(urlsplit(home.url).query)
        self._choices = {f"{k}={v}" for k, v in (*usual, *given) if CHOICES.fullmatch(k)}
        others = page.links(page.select("link[hreflang], a[hreflang]"))
        self._foreign = {_prefix(url) for url in others} - {"", self._own}
        if not self._own:
            self._foreign -= {self._language, self._language[:2]}
        self._markets = Markets(home, survey.key)

    def plain(self, url: str) -> str:
        """A link less all that only sorts, tracks or switches."""
        return plain(url, self._choices)

    def holds(self, url: str) -> bool:
        return self._is_on_site(url) and not self.is_foreign(url)

    def is_foreign(self, url: str) -> bool:
        if self._markets.is_other(url):
            return True
        if "?" in url and any(
            CHOICES.fullmatch(name) and self._is_other_choice(name, value)
            for name, value in parse_qsl(urlsplit(url).query)
        ):
            return True
        prefix = _prefix(url)
        if not prefix or prefix == self._own:
            return False
        if self._own or prefix in self._foreign or (len(prefix) > 2 and prefix != self._language):
            return True
        # "/tv/" and "/de/" may be sections, but not if they repeat the addresses of the whole shop.
        rest = self._survey.key(url)[len(prefix) + 1 :]
        return bool(rest) and rest in self._survey.listed

    def is_other_language(self, code: str) -> bool:
        return bool(self._language) and not self._language.startswith(code.lower())

    def expels(self, visit: Visit) -> bool:
        """Whether the page, and so all in its folder, is another language's or market's."""
        self._markets.see(visit)
        prefix = _prefix(visit.url)
        if (
            prefix not in ("", self._own)
            and self._language
            and visit.language not in ("", self._language)
        ):
            self._foreign.add(prefix)
        return self.is_foreign(visit.url)

    def _is_other_choice(self, name: str, value: str) -> bool:
        """A sitemap may give every page's address with its language, and none without."""
        is_own_language = value.lower()[:2] == self._language[:2]
        return f"{name}={value}" not in self._choices and not is_own_language

    def _is_on_site(self, url: str) -> bool:
        return site_of(url) == self._site and belongs_to(url, self._home)


def _prefix(url: str) -> str:
    match = _PREFIX.match(url)
    prefix = match[1].lower().replace("_", "-") if match else ""
    return prefix if prefix and _names_a_locale(prefix) else ""


@cache
def _names_a_locale(prefix: str) -> bool:
    """A language or a country, or one of each."""
    from babel import Locale

    english = Locale("en")
    kinds = [
        (part in english.languages, part.upper() in english.territories or part == "uk")
        for part in prefix.split("-")
    ]
    if len(kinds) == 1:
        return any(kinds[0])
    (first_is_language, first_is_country), (second_is_language, second_is_country) = kinds
    return (first_is_language and second_is_country) or (first_is_country and second_is_language)

"""What a page says about its article."""

import re

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.authors import find_author
from crawlsuite.articles.reading.bylines import Bylines
from crawlsuite.articles.reading.dates import find_date
from crawlsuite.articles.reading.statements import Statements
from crawlsuite.articles.reading.titles import find_title
from crawlsuite.extract.json_values import objects
from crawlsuite.extract.markup import absolute_url, attribute, text_of


class Metadata:
    """Read at once, so the tree may change afterwards."""

    def __init__(self, tree: LexborHTMLParser, url: str = "") -> None:
        self.canonical = _canonical(tree, url)
        url = self.canonical or url
        stated = Statements(tree, url)
        self.tab_title = text_of(tree.css_first("title:not(svg title)"))
        self.heading = text_of(tree.css_first("h1"))
        self.title, headline = find_title(tree, stated, self.tab_title)
        descriptions = stated.meta("description", "og:description", "twitter:description")
        self.description = next(iter(descriptions), None)
        bylines = Bylines(tree, headline)
        self.author = find_author(stated, bylines)
        self.date = find_date(stated, bylines, url)
        self.is_declared_story = (stated.is_story and bool(self.date)) or _is_one_article(tree)
        self.is_paid = _is_paid(stated)
        count = str(stated.article.get("wordCount"))
        self.word_count = int(count) if re.fullmatch("[0-9]{1,6}", count) else None


def _canonical(tree: LexborHTMLParser, url: str) -> str | None:
    base = tree.css_first("base[href]")
    url = (base and absolute_url(url, attribute(base, "href"))) or url
    given = [attribute(link, "href") for link in tree.css('link[rel~="canonical" i]')]
    given = given or [attribute(tag, "content") for tag in tree.css('meta[property="og:url"]')]
    addresses = {absolute_url(url, address) for address in given} - {None}
    return addresses.pop() if len(addresses) == 1 else None


def _is_one_article(tree: LexborHTMLParser) -> bool:
    articles = tree.tags("article")
    return len(articles) == 1 and articles[0].css_first("h1") is not None


def _is_paid(stated: Statements) -> bool:
    parts = (stated.article, *stated.things, *objects(stated.article.get("hasPart")))
    free = [part["isAccessibleForFree"] for part in parts if "isAccessibleForFree" in part]
    free += stated.meta("isaccessibleforfree")
    is_locked = "locked" in stated.meta("article:content_tier")
    return is_locked or (bool(free) and str(free[0]).lower().endswith("false"))

"""A story's title: the headline that a reader sees, where the page's other titles bear it out."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlsuite.articles.reading.statements import Statements, plain
from crawlsuite.extract.markup import attribute, clean, text_of, text_pieces

TITLE_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»/:]|::)\s+|\s*[|｜]\s*")

_PERMALINK_SIGNS = " ¶🔗§"
_MOST_HEADINGS = 12
_LONGEST_HEADLINE = 250
_LEAST_LIKENESS = {"h1": 0.2, "h2": 0.85}
_SLOGAN_LIKENESS = 0.5  # With less, the heading of a page that is no story is a slogan.
_BESIDE_THE_WORDS = re.compile(
    r"sr-only|screen-reader|visually-?hidden|(?<![\w-])(?:label|badge|prefix)(?![a-z])"
)


def find_title(
    tree: LexborHTMLParser, stated: Statements, tab_title: str | None
) -> tuple[str | None, LexborNode | None]:
    """The title, and the heading that opens the story."""
    given = [*stated.meta("og:title", "twitter:title"), plain(stated.article.get("headline"))]
    titles = [_without_site(t, stated) for t in (*given, tab_title) if t and not stated.is_site(t)]
    known = [_words(title) for title in titles]
    for tag, least in _LEAST_LIKENESS.items():
        headings = [
            (text.strip(_PERMALINK_SIGNS) or text, node)
            for node in tree.css(tag)[:_MOST_HEADINGS]
            if (text := _heading_text(node)) and len(text) < _LONGEST_HEADLINE
            if not stated.is_site(text) and not _links_home(node)
        ]
        if headings:
            text, node = max(headings, key=lambda heading: _likeness(heading[0], known))
            if _likeness(text, known) >= least or (tag == "h1" and not titles):
                if tag == "h1" and not _is_slogan(text, titles, stated):
                    return _without_site(text, stated), node
                title = max(titles, key=lambda title: _likeness(text, [_words(title)]))
                return _without_section(title, tab_title), node
    first = tree.css_first("h1")
    return _without_section(titles[0], tab_title) if titles else tab_title or text_of(first), first


def _heading_text(heading: LexborNode) -> str | None:
    """Without a forum's label before it, or words that are only for screen readers."""

    def is_beside(node: LexborNode) -> bool:
        is_named_so = _BESIDE_THE_WORDS.search(attribute(node, "class"))
        return bool(is_named_so) or attribute(node, "aria-hidden") == "true"

    whole = text_of(heading)
    return whole and (clean("".join(text_pieces(heading, is_beside))) or whole)


def _is_slogan(heading: str, titles: list[str], stated: Statements) -> bool:
    if stated.is_story or "article" in stated.meta("og:type") or not titles:
        return False
    parts = [part for title in titles for part in (title, *TITLE_SEPARATOR.split(title))]
    return _likeness(heading, list(map(_words, parts))) < _SLOGAN_LIKENESS


def _without_site(title: str, stated: Statements) -> str:
    breaks = list(TITLE_SEPARATOR.finditer(title))
    for one in breaks:
        rest = title[one.end() :]
        if one.start() and (stated.is_site(rest) or stated.is_site(TITLE_SEPARATOR.split(rest)[0])):
            return title[: one.start()]
    if breaks and stated.is_site(title[: breaks[0].start()]):
        return title[breaks[0].end() :] or title
    return title


def _without_section(title: str, tab_title: str | None) -> str:
    """Less a short last part, which names a section or a site that the page does not declare."""
    first, bar, _ = title.partition(" | ")
    if bar and len(first.split()) > 2:  # Unlike a dash, a bar is never a title's own.
        return first
    if breaks := list(TITLE_SEPARATOR.finditer(title)):
        head, tail = title[: breaks[-1].start()], title[breaks[-1].end() :]
        if len(tail) <= len(head) and not (tab_title or "").startswith(f"{title} "):
            return head or title
    return title


def _links_home(heading: LexborNode) -> bool:
    return heading.css_first('a[href="/"], a[rel="home"]') is not None


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w+", text.casefold())}


def _likeness(heading: str, titles: list[set[str]]) -> float:
    words = _words(heading)
    return max((2 * len(words & t) / (len(words) + len(t) or 1) for t in titles), default=0)

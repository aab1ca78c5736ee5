"""Who wrote a story. The site's own name is not an author."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product

from crawlsuite.articles.reading.bylines import Bylines, Snippet
from crawlsuite.articles.reading.dates import after_date, before_date
from crawlsuite.articles.reading.statements import Statements, letters, plain
from crawlsuite.articles.reading.titles import TITLE_SEPARATOR

_META_NAMES = (
    *("author", "article:author", "citation_author", "dc.creator", "byl", "parsely-author"),
    "sailthru.author",
)
_MICRODATA = '[itemprop~="author"] [itemprop~="name"]'
_FORUM_MEMBER = "a.username"  # The first one opened the thread.
_MARKED = (
    '[itemprop~="author"], [rel~="author"], #author, a[href*="/author"], '
    '[class*="author" i], [class*="byline" i]'
)
_BY = re.compile(
    r"^(?:(?:(?:written|posted|published|post|story|words|recipe|article|started) )?by"
    r"|authors?(?=:|$)|von|par|por|автор|作者)(?:[\s:：]+|$)",
    re.IGNORECASE,
)
_HELPER = re.compile(
    r"(review|edit|check|verifi|photo|image|illustrat|sponsor|power|trust|sort|filter)\w*( by)?:?$",
    re.IGNORECASE,
)
_AUTHOR_MARK = re.compile(r"author(?!i[tzs])|byline|writer|username| /(u|users?|members?|profile)/")
_DETAIL_MARK = re.compile(r"bio\b|descr|role|position|job|date|label|avatar|count")
_NO_NAME = re.compile(
    r"://|\w@\w|[?!:]|^\W*\d+\b|\b(about|authors?|share|follow|subscribe|read|min|more|view|posts?"
    r"|comments?|updated|published|posted|reviewed|edited|written|by|log ?in|sign|home|profile"
    r"|contact|twitter|facebook|linkedin|email|ago|unknown|null|none|undefined|via|on|in|at)$"
    r"|^(about|share|follow|view|read|see|more|all|last|get|join|meet|posted|updated|published)\b",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(r"\s+(?:on|in|at|updated|published|last updated)\b.*|[\s,|•·—–-]+$")
_JOINERS = frozenset({",", "and", "&", ", and", "und", "et", "y", "и"})
_MOST_WORDS = 5
_LONGEST_NAME = 100


def find_author(stated: Statements, bylines: Bylines) -> str | None:
    for group in _groups(stated, bylines):
        names = (name for name in map(_name, group) if name and not stated.is_publisher(name))
        if author := ", ".join(dict.fromkeys(names)):
            return author
    return None


def _groups(stated: Statements, bylines: Bylines) -> Iterator[Iterable[str | None]]:
    """Lists of co-authors, the most trusted first."""
    given: list[Iterable[str | None]] = [
        list(_linked_names(stated, stated.article.get("author"))),
        *islice(_credited(list(bylines.marked(_MICRODATA))), 1),
        *map(stated.meta, _META_NAMES),
    ]
    # A byline outranks the account that posted the story, but a list that includes it is fuller.
    for shown in islice(_credited(bylines.near, only_introduced=True), 1):
        yield from (names for names in given if _share_a_name(names, shown))
        yield shown
    yield from given
    yield from _credited(bylines.near)
    for thing in stated.things:
        if "Page" in str(thing.get("@type")):
            yield _linked_names(stated, thing.get("author"))
    if stated.meta("twitter:label1") == ["Written by"]:
        yield stated.meta("twitter:data1")
    yield from islice(_credited(list(bylines.marked(_FORUM_MEMBER))), 1)
    # Far from the headline, several names are those of a listing's stories.
    far = list(_credited(list(bylines.marked(_MARKED))))
    if far and all(_share_a_name(names, far[0]) for names in far):
        yield far[0]


def _share_a_name(some: Iterable[str | None], others: Iterable[str | None]) -> bool:
    pairs = product(*([letters(name) for name in names if name] for names in (some, others)))
    return any(one in other or other in one for one, other in pairs)


def _linked_names(stated: Statements, authors: object) -> Iterator[str | None]:
    known = {str(t["@id"]): t["name"] for t in stated.things if "@id" in t and "name" in t}
    for one in authors if isinstance(authors, list) else [authors]:
        if isinstance(one, dict):
            yield plain(one.get("name") or known.get(str(one.get("@id"))))
        else:
            yield plain(one)


def _credited(snippets: list[Snippet], only_introduced: bool = False) -> Iterator[list[str]]:
    for at, snippet in enumerate(snippets):
        if _HELPER.search(snippet.label):
            continue
        text = snippet.text if _BY.match(snippet.text) else after_date(snippet.text)
        name = _shown_name(text if _BY.match(text) else snippet.text)
        introduced = bool(_BY.match(text) or _BY.fullmatch(after_date(snippet.label)))
        if _AUTHOR_MARK.search(snippet.marks):
            is_name = len(name.split()) == 1 or _is_capitalised(name, snippet)
            is_credit = introduced or (is_name and not (only_introduced or _is_detail(snippet)))
        else:
            is_credit = introduced and _is_capitalised(name, snippet)
        if is_credit and name:
            names, rest = [name], snippets[at + 1 :]
            for joiner, other in zip(rest[::2], rest[1::2], strict=False):
                if joiner.text not in _JOINERS or other.node.tag != snippet.node.tag:
                    break
                names.append(_shown_name(other.text))
            yield names


def _shown_name(text: str) -> str:
    name = _AFTER_NAME.sub("", before_date(TITLE_SEPARATOR.split(_BY.sub("", text))[0]))
    people = re.split(", | and | & ", name)
    return (
        "" if _NO_NAME.search(name) or any(len(p.split()) > _MOST_WORDS for p in people) else name
    )


def _is_detail(snippet: Snippet) -> bool:
    return bool(_DETAIL_MARK.search(snippet.node.attrs.get("class") or ""))


def _is_capitalised(name: str, snippet: Snippet) -> bool:
    """Tells "By Ann Lee" from "By the way". A link may hold a handle."""
    words = name.removeprefix("the ").split()
    if snippet.node.tag in ("h2", "h3") or not words:
        return False
    return snippet.node.tag == "a" or not (words[0].islower() or words[-1].islower())


def _name(text: str | None) -> str | None:
    name = _BY.sub("", text or "")
    is_name = any(map(str.isalpha, before_date(name))) and len(name) <= _LONGEST_NAME
    return name if is_name and "://" not in name else None

"""When a story was first published. An update's date is not that."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.articles.reading.bylines import Bylines, Snippet
from crawlsuite.articles.reading.statements import Statements, plain
from crawlsuite.extract.markup import attribute, lineage

_META_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("parsely-pub-date", "sailthru.date"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "dcterms.created", "pubdate"),
    *("datecreated", "date"),
)
_OTHER_META_NAMES = re.compile(r"publi(?:sh|shed|cation)[-_.:]?(?:date|time|at|on)|published$")
# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Russian.
_MONTHS = (
    *("jan|ene|genn|янв", "feb|f[eé]v|фев", "mar|mär|мар", "apr|avr|abr|апр"),
    *("may|mai|magg|ма[йя]", "jun|juin|giu|июн", "jul|juil|lug|июл", "aug|aoû|ago|авг"),
    *("sep|set|сен", "o[ck]t|ott|out|окт", "nov|ноя", "de[cz]|déc|dic|дек"),
)
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})[^\W\d]{{0,7}})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d){_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)(?!\d)",
        rf"(?<!\d){_YEAR}[ /-]{_MONTH}[ /-](?P<day>\d\d?)(?![\d:])",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"\b{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        # With slashes, the order is known only when the day is over 12, or is the month.
        rf"\b(?P<day>1[3-9]|[23]\d)[/-](?P<month>\d\d?)[/-]{_YEAR}",
        rf"\b(?P<month>\d\d?)[/-](?P<day>1[3-9]|[23]\d|(?P=month))[/-]{_YEAR}",
    )
]
_PARSERS: tuple[Callable[[str], date], ...] = (
    date.fromisoformat,
    datetime.fromisoformat,
    parsedate_to_datetime,
)
_MARKED = 'time, [itemprop~="datePublished"], [class*="date" i], [class*="publish" i], .byline'
_IN_PATH = re.compile(r"/(?:19|20)\d\d[/-](?:\d\d|[a-z]{3})[/-]\d\d(?=[/-])")
_AGO = re.compile(r"\bago\b|^(?:vor|il y a|hace) \d|назад|^(?:yesterday|today)\b", re.IGNORECASE)
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(s|nes|rs|ur)?(day)?,?\s*$", re.IGNORECASE)
_OTHER_EVENT = re.compile(
    r"updat|modifi|edited|revised|reviewed|joined|since|until|expire|deadline|aktualis|mis à jour"
    r"|actualiz|обновл|更新",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(r"publish|posted|created|veröffentl|publi[éc]|опубл", re.IGNORECASE)
_EARLIEST_YEAR = 1500  # Templates write a missing date as the year 1.
_LONGEST_LABEL = 40
_MOST_WORDS_BESIDE = 7  # With more, the date is part of a sentence.


def find_date(stated: Statements, bylines: Bylines, url: str) -> str | None:
    """In ISO 8601."""
    given = next(filter(None, map(_moment, _stated(stated))), None)
    shown = next(_shown(bylines.near), None)
    # Some sites state the time of their last build, so an earlier date by the headline wins.
    if given and shown and given.toordinal() - shown.toordinal() > 1:
        return shown.isoformat()
    in_path = next(map(_moment, _IN_PATH.findall(url)), None)
    found = given or shown or in_path or _only_day(list(_shown(bylines.marked(_MARKED))))
    found = found or _only_day(list(filter(None, map(_moment, stated.salvaged("datePublished")))))
    return found.isoformat() if found else None


def _only_day(moments: list[date]) -> date | None:
    """Far from the headline, several dates are those of a listing's stories."""
    return moments[0] if len({moment.toordinal() for moment in moments}) == 1 else None


def before_date(text: str) -> str:
    return _WEEKDAY.sub("", text[: found.start()]) if (found := _search(text)) else text


def after_date(text: str) -> str:
    return text[found.end() :].strip(" ,|•·-") if (found := _search(text)) else text


def _stated(stated: Statements) -> Iterator[str]:
    for thing in (stated.article, *stated.things):
        yield plain(thing.get("datePublished")) or ""
    yield from stated.meta(*_META_NAMES)
    yield from stated.meta_like(_OTHER_META_NAMES)
    yield plain(stated.article.get("dateCreated")) or ""


def _shown(snippets: Iterable[Snippet]) -> Iterator[date]:
    for snippet in snippets:
        elements = list(islice(lineage(snippet.node), 2))
        names = " ".join(attribute(snippet.node, key) for key in ("class", "itemprop"))
        stamps = [attribute(node, "datetime").strip() for node in elements]
        if "datePublished" in names:
            stamps.append(attribute(snippet.node, "content"))
        if _AGO.search(snippet.text):  # The day itself is in a tooltip.
            stamps += (tip for node in elements for tip in _tooltips(node) if _search(tip))
        stamp = next(filter(None, map(_moment, stamps)), None)
        label = (
            "" if _search(snippet.label) or len(snippet.label) > _LONGEST_LABEL else snippet.label
        )
        rest = snippet.text
        if stamp and not _search(rest) and _is_first(rest, label, names):
            yield stamp
        while found := _search(rest):
            lead, rest = rest[: found.start()], rest[found.end() :]
            is_alone = len(lead.split()) <= _MOST_WORDS_BESIDE >= len(rest.split())
            if is_alone and _is_first(lead, label, names) and (moment := stamp or _day(found)):
                yield moment
            stamp, label = None, ""


def _tooltips(node: LexborNode) -> list[str]:
    return [attribute(node, name) for name in node.attrs if name.startswith(("title", "data-"))]


def _is_first(*clues: str) -> bool:
    """Whether a date is that of publication, by the first of the clues that says anything."""
    for clue in clues:
        if _PUBLISHED.search(clue):
            return True
        if _OTHER_EVENT.search(clue):
            return False
    return True


def _moment(text: str) -> date | None:
    for parse in _PARSERS if text else ():
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            return moment if moment.year >= _EARLIEST_YEAR else None
    return _day(found) if (found := _search(text)) else None


def _search(text: str) -> re.Match[str] | None:
    if not re.search(r"\d{4}", text):
        return None
    return min(
        filter(None, (form.search(text) for form in _FORMS)), key=re.Match.start, default=None
    )


def _day(found: re.Match[str]) -> date | None:
    name = found["month"]
    numbers = (n for n, start in enumerate(_MONTHS, 1) if re.match(start, name, re.IGNORECASE))
    with suppress(ValueError):
        day = date(int(found["year"]), next(numbers, None) or int(name), int(found["day"]))
        return day if day.year >= _EARLIEST_YEAR else None
    return None

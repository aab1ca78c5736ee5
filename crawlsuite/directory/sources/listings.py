"""The attorney directory's index and listing pages.

A crawl meets most people several times, so a listing is only cut into cards by text search.
A card's markup and the page's JSON-LD are parsed when its attorney is asked for.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import parse_qs, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlsuite.extract.json_values import linked_things
from crawlsuite.extract.markup import absolute_url, attribute, clean, text_of, text_pieces
from crawlsuite.extract.urls import is_web_url, page_url
from crawlsuite.items import Attorney

SELECTION = re.compile("Super Lawyers|Rising Stars")
PLACE = re.compile(r"([^,]+), ([A-Z]{2})(?: (\d{5}(?:-\d{4})?))?")

_SPONSORED_TIERS = ("top_spot", "spot_light")
_TIERS = (*_SPONSORED_TIERS, "poap", "eoap")
_NOT_PLACES_OR_AREAS = frozenset({"search", "contact", "lawyer", "lawfirm"})
_SLUG = "([a-z0-9][a-z0-9_-]*)"
_CARD_CLASS = "serp-container"
_CLASSES = re.compile(r"""<\w[^<>]*?\sclass\s*=\s*["']([^"'<>]*)""")
_HEADING = re.compile(r"full-name[^<>]*>.*?</h\d", re.DOTALL)
# The name before the UUID tells a profile from /contact/lawyer/{uuid}.
_PROFILE = re.compile(r"""/lawyer/[^/"'\s<>]+/([0-9a-fA-F]{8}-[0-9a-fA-F-]{27})""")
_PROFILE_LINK = re.compile(rf"""href\s*=\s*["']?([^"'\s<>]*?{_PROFILE.pattern}[^"'\s<>]*)""")
_PAID_EXTRAS = ("tel:", "ts_tagline", "directory_website")  # What the JSON-LD does not repeat.
_JSON_LD = re.compile(r"application/ld\+json[^<>]*>")
_FIGURES = re.compile(r"""page_results_updated["']?(?:\s[^<>]*)?>([^<]*)""")
_FIGURE = re.compile(r"""\b(\w+)["']?\s*:\s*["']?(\d{1,9})\b""")
_PAGER_LABEL = re.compile(r"Go to page (\d{1,9})\b")
_NEXT = re.compile(r"""rel=["']?next\b""")


class _People:
    """A listing's JSON-LD, which its cards share."""

    def __init__(self, html: str) -> None:
        self._html = html

    @cached_property
    def by_uuid(self) -> dict[str | None, dict[str, Any]]:
        people = people_in(self._html)
        return {uuid_in(_value(one, "url") or _value(one, "@id") or ""): one for one in people}


@dataclass(slots=True)
class Card:
    uuid: str
    tier: str
    _link: str = field(repr=False)
    _html: str = field(repr=False)
    _url: str = field(repr=False)
    _people: _People = field(repr=False, compare=False)

    @property
    def sponsored(self) -> bool:
        return self.tier in _SPONSORED_TIERS

    def attorney(self) -> Attorney:
        """All that the card and the page's JSON-LD say of this person."""
        found = read_person(self._people.by_uuid.get(self.uuid, {}), self.uuid)
        found.profile_url = absolute_url(self._url, unescape(self._link).partition("?")[0])
        is_described = found.name and found.firm_name and found.selection_type and found.city
        if not is_described or any(mark in self._html for mark in _PAID_EXTRAS):
            self._read_markup(found)
        return found

    def _read_markup(self, found: Attorney) -> None:
        card = LexborHTMLParser(self._html).css(f".{_CARD_CLASS}")[0]
        found.name = found.name or text_of(card.css_first(".full-name"))
        found.firm_name = found.firm_name or _firm(card)
        found.phone = phone_in(card) or found.phone
        found.description = text_of(card.css_first(".ts_tagline"))
        found.selection_type = found.selection_type or _selection(card)
        # A sponsored card names the city that the advertisement was bought for.
        if not self.sponsored and not found.city:
            place = PLACE.fullmatch(text_of(card.css_first("span.city")) or "")
            if place:
                found.city, found.state = place[1], place[2]
        if link := card.css_first("a.directory_website"):
            website = _own_site(absolute_url(self._url, attribute(link, "href")))
            found.firm_website_url = website or found.firm_website_url


@dataclass(slots=True)
class Listing:
    page_count: int | None
    total: int | None  # Results on all pages, without the sponsored cards.
    has_next: bool
    cards: list[Card]


def read_areas(html: str, state_slug: str, city_slug: str) -> dict[str, str]:
    """The practice areas on a city's index: each one's label by its slug."""
    areas: dict[str, str] = {}
    for slug, link in _links(html, f"/{_SLUG}/{re.escape(state_slug)}/{re.escape(city_slug)}/?"):
        if slug != state_slug and not areas.get(slug):
            areas[slug] = text_of(link) or ""
    return {slug: label or slug for slug, label in areas.items()}


def read_cities(html: str, state_slug: str) -> list[str]:
    """The slugs of the cities on a state's index."""
    links = _links(html, f"/{re.escape(state_slug)}/{_SLUG}/?")
    return list(dict.fromkeys(slug for slug, _ in links))


def read_listing(html: str, url: str) -> Listing:
    script = _FIGURES.search(html, max(html.rfind("page_results_updated"), 0))
    script = script or _FIGURES.search(html)
    figures = {name: int(value) for name, value in _FIGURE.findall(script[1] if script else "")}
    asked_for = parse_qs(urlsplit(url).query).get("page", [""])[0]
    number = figures.get("pageNumber") or (int(asked_for) if asked_for.isdecimal() else 1)
    count = figures.get("totalNumberOfPages")
    if count is None and (labels := _PAGER_LABEL.findall(html)):
        count = max(number, *map(int, labels))
    return Listing(
        page_count=count,
        total=figures.get("totalResultsNoAds"),
        has_next=bool(_NEXT.search(html)),
        cards=list(_cards(html, url)),
    )


def uuid_in(text: str) -> str | None:
    """The UUID of the first link to a person's profile."""
    link = _PROFILE.search(text)
    return link[1].lower() if link else None


def phone_in(node: LexborNode) -> str | None:
    link = node.css_first('a[href^="tel:"]')
    if link is None:
        return None
    shown = re.search(r"[+(]?\d.{6,}\d", text_of(link) or "")
    return shown[0] if shown else clean(attribute(link, "href").removeprefix("tel:"))


def people_in(html: str) -> Iterator[dict[str, Any]]:
    """Each Person in a page's JSON-LD. A broken script gives none."""
    position = 0
    while script := _JSON_LD.search(html, position):
        position = html.find("</script", script.end())
        if position < 0:
            return
        try:
            things = linked_things([json.loads(html[script.end() : position], strict=False)])
        except (ValueError, RecursionError):
            continue
        yield from (thing for thing in things if thing.get("@type") == "Person")


def read_person(person: dict[str, Any], uuid: str) -> Attorney:
    """What a JSON-LD Person says."""
    firm = _at(person, "worksFor")
    address = _at(firm, "address") or _at(person, "address")
    geo = _at(firm, "geo") or _at(firm, "location", "geo")
    latitude, longitude = _value(geo, "latitude"), _value(geo, "longitude")
    school = _value(person, "alumniOf", "alumniOf") or _value(person, "alumniOf")
    award = SELECTION.search(_value(person, "award") or "")
    return Attorney(
        uuid=uuid,
        name=_value(person, "name"),
        firm_name=_value(firm, "name"),
        selection_type=award[0] if award else None,
        street=_value(address, "streetAddress"),
        city=_value(address, "addressLocality"),
        state=_value(address, "addressRegion"),
        zip_code=_value(address, "postalCode"),
        country=_value(address, "addressCountry"),
        geo_coordinates=f"{latitude},{longitude}" if latitude and longitude else None,
        phone=_value(person, "telephone") or _value(firm, "telephone"),
        firm_website_url=_own_site(_value(firm, "url")),
        education=[school] if school else [],
    )


def _own_site(url: str | None) -> str | None:
    """A firm with no site links to a page of the directory instead."""
    is_own = url and is_web_url(url) and "/lawfirm/" not in url and not uuid_in(url)
    return page_url(url) if url and is_own else None


def _at(thing: Any, *path: str) -> Any:
    for key in path:
        thing = thing.get(key) if isinstance(thing, dict) else None
        if isinstance(thing, list):
            thing = thing[0] if thing else None
    return thing


def _value(thing: Any, *path: str) -> str | None:
    value = _at(thing, *path)
    if isinstance(value, dict):
        value = value.get("name")
    return clean(str(value)) if isinstance(value, (str, int, float)) else None


def _links(html: str, path_pattern: str) -> Iterator[tuple[str, LexborNode]]:
    shape = re.compile(rf"(?:(?:https?:)?//[^/]+)?{path_pattern}(?:[?#].*)?")
    for link in LexborHTMLParser(html).css("a[href]"):
        match = shape.fullmatch(attribute(link, "href").strip())
        if match and match[1] not in _NOT_PLACES_OR_AREAS:
            yield match[1], link


def _card_starts(html: str) -> Iterator[tuple[int, list[str]]]:
    """Where each card's tag opens, and its classes."""
    position = 0
    while (found := html.find(_CARD_CLASS, position)) >= 0:
        start = html.rfind("<", position, found)
        tag = _CLASSES.match(html, start) if start >= 0 else None
        if tag and _CARD_CLASS in (classes := tag[1].split()):
            yield start, classes
        position = found + len(_CARD_CLASS)


def _cards(html: str, url: str) -> Iterator[Card]:
    starts = list(_card_starts(html))
    if not starts:
        return
    main_end = html.find("</main", starts[-1][0])
    ends = [start for start, _ in starts[1:]] + [main_end if main_end > 0 else len(html)]
    people = _People(html)
    for (start, classes), end in zip(starts, ends, strict=True):
        markup = html[start:end]
        heading = _HEADING.search(markup)
        # A firm's card may link to its people, so a heading that is a link decides.
        if link := _PROFILE_LINK.search(heading[0] if heading and "href" in heading[0] else markup):
            tier = next((tier for tier in _TIERS if tier in classes), "basic")
            yield Card(link[2].lower(), tier, link[1], markup, url, people)


def _firm(card: LexborNode) -> str | None:
    if name := text_of(card.css_first("a.single-link")):
        return name
    line = card.css_first("span.fw-bold.text-secondary:not(.city):not(.selected_to)")
    if line is None:
        return None
    pieces = text_pieces(line, skip=lambda node: "city" in attribute(node, "class").split())
    return clean("".join(pieces).strip().removesuffix("|"))


def _selection(card: LexborNode) -> str | None:
    # Not the ribbon: its label says "Super Lawyers" on a Rising Star's card too.
    award = SELECTION.search(text_of(card.css_first(".selected_to")) or "")
    return award[0] if award else None

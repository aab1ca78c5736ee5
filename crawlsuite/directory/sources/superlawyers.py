"""The Super Lawyers directory: its addresses, listings and profiles.

A crawl meets most people several times, so a listing is only cut into cards by text search.
A card's markup and the page's JSON-LD are parsed when its attorney is asked for.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlsuite.directory import json_ld
from crawlsuite.directory.source import Card, Listing, Place, Source
from crawlsuite.extract.json_values import Thing
from crawlsuite.extract.markup import Document, absolute_url, attribute, clean, text_of, text_pieces
from crawlsuite.extract.urls import page_url, site_of
from crawlsuite.items import Attorney

_SELECTION = re.compile("Super Lawyers|Rising Stars")
_PLACE = re.compile(r"([^,]+), ([A-Z]{2})(?: (\d{5}(?:-\d{4})?))?")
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
_FIGURES = re.compile(r"""page_results_updated["']?(?:\s[^<>]*)?>([^<]*)""")
_FIGURE = re.compile(r"""\b(\w+)["']?\s*:\s*["']?(\d{1,9})\b""")
_PAGER_LABEL = re.compile(r"Go to page (\d{1,9})\b")
_NEXT = re.compile(r"""rel=["']?next\b""")
_REDESIGNED = "Profiles whose markup has changed, read from their JSON-LD"
_HEADINGS = ("h2", "h3", "h4")
_SEPARATOR = re.compile(r"[,;](?![^()]*\))")  # Not within brackets.


class SuperLawyers(Source):
    name = "superlawyers"
    address = "https://attorneys.superlawyers.com"

    def state_url(self, place: Place) -> str:
        return f"{self.site}/{place.state}/"

    def city_url(self, place: Place) -> str:
        return f"{self.site}/{place.state}/{place.city}/"

    def listing_url(self, place: Place, area: str, number: int) -> str:
        query = f"?page={number}" if number > 1 else ""
        return f"{self.site}/{area}/{place.state}/{place.city}/{query}"

    def profile_url(self, url: str) -> str:
        """Profiles have a host of their own, which `base_url` replaces too."""
        is_replaced = self.site != self.address and site_of(url).endswith("superlawyers.com")
        return self.site + urlsplit(url).path if is_replaced else url

    def place_at(self, url: str, asked: Place) -> Place:
        moved = re.search(f"/{asked.state}/([^/?]+)", url)
        return asked._replace(city=moved[1]) if moved else asked

    def uuid_at(self, url: str) -> str | None:
        return _uuid_at(url)

    def read_cities(self, html: str, place: Place) -> list[str]:
        links = _links(html, f"/{re.escape(place.state)}/{_SLUG}/?")
        return list(dict.fromkeys(slug for slug, _ in links))

    def read_areas(self, html: str, place: Place) -> dict[str, str]:
        areas: dict[str, str] = {}
        path = f"/{_SLUG}/{re.escape(place.state)}/{re.escape(place.city)}/?"
        for slug, link in _links(html, path):
            if slug != place.state and not areas.get(slug):
                areas[slug] = text_of(link) or ""
        return {slug: label or slug for slug, label in areas.items()}

    def read_listing(self, html: str, url: str) -> Listing:
        script = _FIGURES.search(html, max(html.rfind("page_results_updated"), 0))
        script = script or _FIGURES.search(html)
        figures = {name: int(n) for name, n in _FIGURE.findall(script[1] if script else "")}
        number = figures.get("pageNumber") or _page_number(url)
        count = figures.get("totalNumberOfPages")
        if count is None and (labels := _PAGER_LABEL.findall(html)):
            count = max(number, *map(int, labels))
        has_next = number < (count or 0) or bool(_NEXT.search(html))
        return Listing(
            _Results(html, url).cards(), count, figures.get("totalResultsNoAds"), has_next
        )

    def read_profile(self, html: str, url: str, listed: Attorney) -> Attorney | None:
        """The JSON-LD gives each field that the markup does not."""
        page = Document(html, url)
        page.tree.strip_tags(["footer", "nav"])
        main = page.tree.css_first("main") or page.tree.body
        name = text_of(page.tree.css_first("#attorney_name"))
        stated = super().read_profile(html, url, replace(listed, name=name or listed.name))
        if stated:
            stated = _in_our_terms(stated)
        if main is None or name is None:  # A redesign, in which no heading can be trusted.
            if stated:
                self.notes[_REDESIGNED] += 1
            return stated
        found = stated or Attorney(listed.uuid)
        found.name, found.profile_url = name, page.url.partition("?")[0]
        sections = _Sections(main)
        is_familiar = sections.names("practice areas") or not found.practice_areas
        about = "\n\n".join(_lines(main.css_first("#about")))
        _add_summary(found, main, sections)
        _add_selections(found, main)
        _add_address(found, main)
        _add_links(found, page, main, sections)
        found.about = about or found.about
        if is_familiar:
            found.profile_tier = _tier(found, main, has_about=bool(about))
        else:
            self.notes[_REDESIGNED] += 1
        return found


# What every kind of page shares.


def _uuid_at(url: str) -> str | None:
    link = _PROFILE.search(url)
    return link[1].lower() if link else None


def _in_our_terms(stated: Attorney) -> Attorney:
    """Tidy a record that JSON-LD gave."""
    stated.selection_type = _selection(stated.selection_type)
    stated.firm_website_url = _own_site(stated.firm_website_url)
    return stated


def _selection(text: str | None) -> str | None:
    award = _SELECTION.search(text or "")
    return award[0] if award else None


def _own_site(url: str | None) -> str | None:
    """A firm with no site links to a page of the directory instead."""
    return page_url(url) if url and "/lawfirm/" not in url and not _uuid_at(url) else None


def _phone(node: LexborNode) -> str | None:
    link = node.css_first('a[href^="tel:"]')
    if link is None:
        return None
    shown = re.search(r"[+(]?\d.{6,}\d", text_of(link) or "")
    return shown[0] if shown else clean(attribute(link, "href").removeprefix("tel:"))


def _links(html: str, path_pattern: str) -> Iterator[tuple[str, LexborNode]]:
    shape = re.compile(rf"(?:(?:https?:)?//[^/]+)?{path_pattern}(?:[?#].*)?")
    for link in LexborHTMLParser(html).css("a[href]"):
        match = shape.fullmatch(attribute(link, "href").strip())
        if match and match[1] not in _NOT_PLACES_OR_AREAS:
            yield match[1], link


# Listings.


class _Results:
    """A listing page, whose JSON-LD its cards share."""

    def __init__(self, html: str, url: str) -> None:
        self._html, self._url = html, url

    def cards(self) -> list[Card]:
        html, starts = self._html, list(_card_starts(self._html))
        if not starts:
            return []
        main_end = html.find("</main", starts[-1][0])
        ends = [start for start, _ in starts[1:]] + [main_end if main_end > 0 else len(html)]
        cards = []
        for (start, tier), end in zip(starts, ends, strict=True):
            heading = _HEADING.search(html, start, end)
            # A firm's card may link to its people, so a heading that is a link decides.
            span = heading.span() if heading and "href" in heading[0] else (start, end)
            if link := _PROFILE_LINK.search(html, *span):
                uuid, sponsored = link[2].lower(), tier in _SPONSORED_TIERS
                read = partial(self._attorney, uuid, link[1], slice(start, end), sponsored)
                cards.append(Card(uuid, read, tier, sponsored))
        return cards

    @cached_property
    def _people(self) -> dict[str | None, Thing]:
        people = json_ld.of_type("Person", json_ld.things_in(self._html))
        return {
            _uuid_at(json_ld.text(one.get("url") or one.get("@id")) or ""): one for one in people
        }

    def _attorney(self, uuid: str, link: str, span: slice, sponsored: bool) -> Attorney:
        """All that a card and the page's JSON-LD say of its person."""
        found = _in_our_terms(json_ld.read_person(self._people.get(uuid, {}), uuid))
        found.profile_url = absolute_url(self._url, unescape(link).partition("?")[0])
        markup = self._html[span]
        is_described = found.name and found.firm_name and found.selection_type and found.city
        if not is_described or any(mark in markup for mark in _PAID_EXTRAS):
            self._add_markup(found, markup, sponsored)
        return found

    def _add_markup(self, found: Attorney, markup: str, sponsored: bool) -> None:
        card = LexborHTMLParser(markup).css(f".{_CARD_CLASS}")[0]
        found.name = found.name or text_of(card.css_first(".full-name"))
        found.firm_name = found.firm_name or _firm(card)
        found.phone = _phone(card) or found.phone
        found.description = text_of(card.css_first(".ts_tagline"))
        # Not the ribbon: its label says "Super Lawyers" on a Rising Star's card too.
        found.selection_type = found.selection_type or _selection(
            text_of(card.css_first(".selected_to"))
        )
        # A sponsored card names the city that the advertisement was bought for.
        if not sponsored and not found.city:
            found.city, found.state = _office_city(text_of(card.css_first("span.city")) or "")
        if "directory_website" in markup and (link := card.css_first("a.directory_website")):
            website = _own_site(absolute_url(self._url, attribute(link, "href")))
            found.firm_website_url = website or found.firm_website_url


def _page_number(url: str) -> int:
    asked_for = parse_qs(urlsplit(url).query).get("page", [""])[0]
    return int(asked_for) if asked_for.isdecimal() else 1


def _card_starts(html: str) -> Iterator[tuple[int, str]]:
    """Where each card's tag opens, and its tier."""
    position = 0
    while (found := html.find(_CARD_CLASS, position)) >= 0:
        start = html.rfind("<", position, found)
        tag = _CLASSES.match(html, start) if start >= 0 else None
        if tag and (tier := _card_tier(tag[1])):
            yield start, tier
        position = found + len(_CARD_CLASS)


@lru_cache(64)
def _card_tier(classes: str) -> str | None:
    names = classes.split()
    return next((t for t in _TIERS if t in names), "basic") if _CARD_CLASS in names else None


def _office_city(line: str) -> tuple[str | None, str | None]:
    """From `Pasadena, CA`, or `Serving Los Angeles, CA (Pasadena, CA)`."""
    place = _PLACE.fullmatch(line.rpartition("(")[2].removesuffix(")"))
    return (place[1], place[2]) if place and not place[1].startswith("Serving ") else (None, None)


def _firm(card: LexborNode) -> str | None:
    if name := text_of(card.css_first("a.single-link")):
        return name
    line = card.css_first("span.fw-bold.text-secondary:not(.city):not(.selected_to)")
    if line is None:
        return None
    pieces = text_pieces(line, skip=lambda node: "city" in attribute(node, "class").split())
    return clean("".join(pieces).strip().removesuffix("|"))


# Profiles.


class _Sections:
    """What follows each heading or bold label, found by how that title starts."""

    def __init__(self, main: LexborNode) -> None:
        # Headings come first: the summary under a label may be cut short.
        titles = main.css("h3, h4") + main.css("p > .fw-bold:first-child")
        self._titles = [(_squeezed(text_of(title) or ""), title) for title in titles]

    def nodes(self, title: str) -> Iterator[LexborNode]:
        start = _squeezed(title)
        node = next((node.next for text, node in self._titles if text.startswith(start)), None)
        while node is not None and node.tag not in (*_HEADINGS, "hr"):
            if not (node.is_element_node and node.css_first("#piechart, #piechart_legend, h3")):
                yield node
            node = node.next

    def entries(self, title: str) -> list[str]:
        nodes = list(self.nodes(title))
        items = [item for node in nodes if node.is_element_node for item in node.css("li")]
        if items:
            return _distinct(map(text_of, items))
        pieces = (piece for node in nodes for piece in text_pieces(node, skip=_is_view_more))
        return _distinct([clean("".join(pieces))])

    def names(self, title: str) -> list[str]:
        entries = self.entries(title)
        return _distinct(clean(name) for entry in entries for name in _SEPARATOR.split(entry))


def _add_summary(found: Attorney, main: LexborNode, sections: _Sections) -> None:
    found.firm_name = text_of(main.css_first("a.profile-profile-header")) or found.firm_name
    found.description = text_of(main.css_first("#attorney_profile_tagline"))
    found.phone = _phone(main) or found.phone
    found.practice_areas = sections.names("practice areas") or found.practice_areas
    found.focus_areas = sections.names("focus areas")
    found.languages = sections.names("languages") or found.languages
    found.honors = sections.entries("honors")
    found.bar_activity = sections.entries("bar / professional")
    found.pro_bono = sections.entries("pro bono")
    found.publications = sections.entries("scholarly lectures")
    schools = sections.entries("education:") or found.education
    found.education = _distinct([*schools, *sections.entries("educational background")])
    admitted = " ".join(sections.entries("licensed in") + sections.entries("first admitted"))
    found.licensed_since = year[0] if (year := re.search(r"\b\d{4}\b", admitted)) else None


def _add_selections(found: Attorney, main: LexborNode) -> None:
    lines = _distinct(map(text_of, main.css("#selection_years li")))
    if not lines:
        notes = _distinct(map(text_of, main.css("span.fst-italic")))
        lines = [note.removeprefix("Selected to ") for note in notes if "Selected to " in note]
    years: dict[str, str] = {}
    for line in lines:
        if award := _SELECTION.match(line):
            years[award[0]] = line.partition(":")[2].strip()
    found.selection_type = found.selection_type or next(iter(years), None)
    # Years on two lists keep the lists' names, so that none is credited to the wrong one.
    only_own = list(years) == [found.selection_type]
    found.selection_years = "; ".join(years.values() if only_own else lines) or None


def _add_address(found: Attorney, main: LexborNode) -> None:
    lines = _lines(main.css_first("#firm_map_info"))
    if lines and (place := _PLACE.fullmatch(lines[-1])):
        found.street = " ".join(lines[:-1]) or found.street
        found.city, found.state, found.zip_code = place[1], place[2], place[3] or found.zip_code
        found.country = found.country or "US"


def _add_links(found: Attorney, page: Document, main: LexborNode, sections: _Sections) -> None:
    def first(links: Iterable[LexborNode]) -> str | None:
        return next(map(page_url, page.links(links)), None)

    found.firm_website_url = first(main.css("a.profile-website-header")) or found.firm_website_url
    found.professional_webpage_url = first(
        node for node in sections.nodes("professional webpage") if node.tag == "a"
    )
    if mail := main.css_first('a[href^="mailto:"]'):
        found.email = clean(unquote(attribute(mail, "href")[len("mailto:") :].partition("?")[0]))
    json_ld.add_networks(found, page.links(main.css(".social_links a, a.profile-profile-body")))


def _tier(found: Attorney, main: LexborNode, has_about: bool) -> str:
    """The site's ids name the product, where they do; otherwise the sections tell."""
    if main.css_first('[id^="poap_"]'):
        return "premium"
    if main.css_first('[id^="eoap_"]'):
        return "expanded"
    achievements = found.honors or found.bar_activity or found.pro_bono or found.publications
    if has_about and achievements:
        return "premium"
    return "expanded" if has_about or achievements or found.focus_areas else "basic"


def _lines(node: LexborNode | None) -> list[str]:
    """An element's text, cut at each paragraph and line break."""
    if node is None:
        return []
    lines = [""]
    for child in node.iter(include_text=True):
        text = "".join(text_pieces(child))
        if child.tag in ("br", "p", "div", "ul", "ol", *_HEADINGS):
            lines += text, ""
        else:
            lines[-1] += text
    return list(filter(None, map(clean, lines)))


def _is_view_more(node: LexborNode) -> bool:
    return node.tag == "a" and attribute(node, "href").startswith("#")


def _squeezed(title: str) -> str:
    return title.lower().replace(" ", "")


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))

"""An attorney's profile page."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from crawlsuite.directory.sources.listings import PLACE, SELECTION, people_in, phone_in, read_person
from crawlsuite.extract.markup import Document, attribute, clean, text_of, text_pieces
from crawlsuite.extract.urls import page_url, site_of
from crawlsuite.items import Attorney

_HEADINGS = ("h2", "h3", "h4")
_SEPARATOR = re.compile(r"[,;](?![^()]*\))")  # Not within brackets.


def read_profile(html: str, url: str, uuid: str) -> Attorney | None:
    """All that a profile says, or None if the page is no profile."""
    page = Document(html, url)
    page.tree.strip_tags(["footer", "nav"])
    main = page.tree.css_first("main") or page.tree.body
    name = text_of(page.tree.css_first("#attorney_name"))
    if main is None or name is None:
        return None
    sections = _Sections(main)
    found = read_person(next(people_in(html), {}), uuid)
    found.name = name
    found.profile_url = page.url.partition("?")[0]
    found.firm_name = text_of(main.css_first("a.profile-profile-header")) or found.firm_name
    found.description = text_of(main.css_first("#attorney_profile_tagline"))
    found.phone = phone_in(main) or found.phone
    found.about = "\n\n".join(_lines(main.css_first("#about"))) or None
    found.practice_areas = sections.names("practice areas")
    found.focus_areas = sections.names("focus areas")
    found.languages = sections.names("languages")
    found.honors = sections.entries("honors")
    found.bar_activity = sections.entries("bar / professional")
    found.pro_bono = sections.entries("pro bono")
    found.publications = sections.entries("scholarly lectures")
    schools = sections.entries("education:") or found.education
    found.education = _distinct([*schools, *sections.entries("educational background")])
    admitted = " ".join(sections.entries("licensed in") + sections.entries("first admitted"))
    found.licensed_since = year[0] if (year := re.search(r"\b\d{4}\b", admitted)) else None
    _add_selections(found, main)
    _add_address(found, main)
    _add_links(found, page, main, sections)
    found.profile_tier = _tier(found, main)
    return found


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


def _add_selections(found: Attorney, main: LexborNode) -> None:
    lines = _distinct(map(text_of, main.css("#selection_years li")))
    if not lines:
        notes = _distinct(map(text_of, main.css("span.fst-italic")))
        lines = [note.removeprefix("Selected to ") for note in notes if "Selected to " in note]
    years: dict[str, str] = {}
    for line in lines:
        if award := SELECTION.match(line):
            years[award[0]] = line.partition(":")[2].strip()
    found.selection_type = found.selection_type or next(iter(years), None)
    # Years on two lists keep the lists' names, so that none is credited to the wrong one.
    only_own = list(years) == [found.selection_type]
    found.selection_years = "; ".join(years.values() if only_own else lines) or None


def _add_address(found: Attorney, main: LexborNode) -> None:
    lines = _lines(main.css_first("#firm_map_info"))
    if lines and (place := PLACE.fullmatch(lines[-1])):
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
    own = page.links(main.css(".social_links a, a.profile-profile-body"))
    own.sort(key=lambda link: "/company/" in link)  # The person's page before the firm's.

    def on(*sites: str) -> str | None:
        endings = tuple(f".{site}" for site in sites)
        return next((page_url(link) for link in own if f".{site_of(link)}".endswith(endings)), None)

    found.linkedin_url = on("linkedin.com")
    found.facebook_url = on("facebook.com")
    found.twitter_url = on("twitter.com", "x.com")
    found.findlaw_url = on("findlaw.com")


def _tier(found: Attorney, main: LexborNode) -> str:
    """The site's ids name the product, where they do; otherwise the sections tell."""
    if main.css_first('[id^="poap_"]'):
        return "premium"
    if main.css_first('[id^="eoap_"]'):
        return "expanded"
    achievements = found.honors or found.bar_activity or found.pro_bono or found.publications
    if found.about and achievements:
        return "premium"
    return "expanded" if found.about or achievements or found.focus_areas else "basic"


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

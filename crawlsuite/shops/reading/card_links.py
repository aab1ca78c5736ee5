"""Which of a block's links is the product's, and not the cart's, a brand's or a category's."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute, lineage
from crawlsuite.extract.urls import site_of
from crawlsuite.shops.reading import list_words, words
from crawlsuite.shops.reading.view import names_of

_MENU = 15  # The first links of a page.
NAME = "h1, h2, h3, h4, h5, h6, [itemprop=name], [class*=title i], [class*=name i]"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(slots=True)
class Lead:
    """All of a block's links to one address."""

    url: str
    node: LexborNode
    name: str = ""
    is_titled: bool = False
    is_pictured: bool = False
    links: int = 0

    @property
    def is_strong(self) -> bool:
        return self.is_titled or self.is_pictured

    @property
    def rank(self) -> tuple[int, int]:
        signs = 2 * self.is_titled + self.is_pictured + bool(self.name) + (self.links > 1)
        return signs, min(len(self.name), 20)


class Links:
    """Reads each link of a page once."""

    def __init__(self, page: Document) -> None:
        self.page = page
        self.site = site_of(page.url)
        self.links: dict[int, Lead | None] = {}

    def ranked(self, links: list[LexborNode]) -> list[Lead]:
        leads: dict[str, Lead] = {}
        for one in filter(None, map(self._lead_of, links)):
            lead = leads.setdefault(one.url, Lead(one.url, one.node))
            if (one.is_titled, bool(one.name)) > (lead.is_titled, bool(lead.name)):
                lead.node, lead.name = one.node, one.name
            lead.is_titled |= one.is_titled
            lead.is_pictured |= one.is_pictured
            lead.links += 1
        named = (lead for lead in leads.values() if lead.name or lead.is_strong)
        return sorted(named, key=lambda lead: lead.rank, reverse=True)

    def _lead_of(self, link: LexborNode) -> Lead | None:
        if link.mem_id not in self.links:
            self.links[link.mem_id] = self._read_link(link)
        return self.links[link.mem_id]

    def _read_link(self, link: LexborNode) -> Lead | None:
        url = self.page.absolute(attribute(link, "href"))
        if not url or url == self.page.url or list_words.NOT_A_PRODUCT_URL.search(url.lower()):
            return None
        holder = link.parent or link
        names = f"{names_of(link)} {names_of(holder)}"
        if list_words.NOT_A_PRODUCT_CLASS.search(names) or not self._is_on_site(url):
            return None
        text = " ".join(link.text(separator=" ").split())
        is_heading = any(node.tag in _HEADINGS for node in islice(lineage(holder), 2))
        # A product may well be called "Shipping Box" or "View Finder".
        is_titled = bool(text) and bool(is_heading or words.NAME_CLASS.search(names))
        name = text if is_titled or not list_words.is_control(text) else ""
        is_titled |= bool(name and link.css_first(NAME))
        is_pictured = bool(link.css_first("img, picture")) or _covers_a_card(link, name)
        return Lead(url, link, name, is_titled, is_pictured)

    def _is_on_site(self, url: str) -> bool:
        site = site_of(url)
        return f".{site}".endswith(f".{self.site}") or site == self._main_site

    @cached_property
    def _main_site(self) -> str | None:
        """Where the menu leads. A shop may answer at one address and link to another."""
        urls = self.page.links(self.page.select("a[href]")[:_MENU])
        sites = Counter(map(site_of, urls))
        return next((site for site, count in sites.items() if 2 * count > len(urls)), None)


def _covers_a_card(link: LexborNode, name: str) -> bool:
    """A link with no text of its own, laid over a picture."""
    holder = link.parent
    return not name and not link.text(strip=True) and bool(holder and holder.css_first("img"))

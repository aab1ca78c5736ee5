"""The links that lead from a shop's home page to its products."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.pinned.pagers import is_show_all, other_pages, page_number, page_url


@dataclass(frozen=True, slots=True)
class Listing:
    products: list[str]
    pages: list[str]
    pager_broken: bool  # The pager's selector matched nothing, yet there is a next page.


def read_categories(html: str, url: str, selectors: Selectors) -> list[str]:
    page = Document(html, url)
    return page.links(page.select(selectors.categories))


def read_listing(html: str, url: str, selectors: Selectors) -> Listing:
    page = Document(html, url)
    param = selectors.page_param
    pager = page.select(selectors.pager)
    if pager:
        links = [link for node in pager if (link := _pager_link(page, node, param))]
    else:
        links = _links_to_own_pages(page, param)
    pages = other_pages(page.url, links, param) or _numbered_otherwise(page.url, links)
    return Listing(
        products=page.links(page.select(selectors.products)),
        pages=list(dict.fromkeys(_second_of_a_count_from_zero(page, pager) + pages)),
        pager_broken=bool(selectors.pager and not pager and links),
    )


def _numbered_otherwise(url: str, links: list[str]) -> list[str]:
    """Links such as `?pg=2` and `/page/2/` are followed as they stand, a few at a time."""
    numbered = (link for link in links if re.search(r"\d", "".join(urlsplit(link)[2:4])))
    unknown = (link for link in numbered if page_number(link) == 1 and not is_show_all(link))
    return [link for link in dict.fromkeys(unknown) if link != url]


def _second_of_a_count_from_zero(page: Document, pager: list[LexborNode]) -> list[str]:
    labelled_two = (node for node in pager if re.search(r"(?<!\d)2$", node.text(strip=True)))
    return [link for link in page.links(labelled_two) if re.search(r"[?&]page=1(&|$)", link)]


def _pager_link(page: Document, node: LexborNode, param: str | None) -> str | None:
    if link := page.absolute(attribute(node, "href")):
        return link
    label = node.text(strip=True)  # A pager that is run by a script has only its numbers.
    if param and label.isdecimal() and len(label) < 10:
        return page_url(page.url, param, int(label))
    return None


def _links_to_own_pages(page: Document, param: str | None) -> list[str]:
    """Links that page through this very listing, provided that one leads to its next page."""
    path = urlsplit(page.url).path.rstrip("/")
    links = [
        link
        for link in page.links(page.select('a[href*="="], link[rel=next]'))
        if urlsplit(link).path.rstrip("/") == path and not is_show_all(link)
    ]
    following = page_number(page.url, param) + 1
    return links if any(page_number(link, param) == following for link in links) else []

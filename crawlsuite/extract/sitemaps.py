"""Reads a sitemap in any form that the protocol allows: XML, plain text, RSS or Atom."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO

from lxml import etree

from crawlsuite.extract.decoding import text_of_bytes
from crawlsuite.extract.markup import absolute_url
from crawlsuite.extract.urls import is_web_url

MAX_BYTES = 64 * 1024 * 1024  # The protocol allows 50 MB.

# By the root's name: an entry, and the element in it that holds the address.
_PLACES = {
    "sitemapindex": ("sitemap", "loc"),
    "urlset": ("url", "loc"),
    "rss": ("item", "link"),
    "RDF": ("item", "link"),
    "feed": ("entry", "link"),
}
_LINE = re.compile(r"^[ \t]*+(https?://.*\S|/\S*+(?=[ \t\r]*+$))", re.MULTILINE)
_DECLARATION = re.compile(r"<\?xml\s[^<>]*>")
_LOOSE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class Sitemap:
    sitemaps: list[str]
    pages: list[str]
    is_cut_short: bool = False  # It lists more than could be read.
    dates: dict[str, str] = field(default_factory=dict)  # Each page's `lastmod`, as written.


def read_sitemap(body: bytes, url: str) -> Sitemap | None:
    """None when the body is no sitemap. Addresses are as written, but for relative ones."""
    text, is_cut_short = decoded(body)
    if _LINE.match(text):
        listed = _LINE.findall(text.rpartition("\n")[0] if is_cut_short else text)
        return Sitemap([], _absolute(listed, url), is_cut_short)
    root = _parse(text)
    name = _name(root) if root is not None else ""
    if root is None or name not in _PLACES:
        return Sitemap([], [], is_cut_short=True) if is_cut_short else None
    urls = _absolute(_addresses(root, *_PLACES[name]), url)
    is_closed = re.search(rf"</(?:[\w.-]+:)?{name}\s*>|<(?:[\w.-]+:)?{name}\b[^<>]*/>", text)
    is_cut_short = is_cut_short or not is_closed
    if name == "sitemapindex":
        return Sitemap(urls, [], is_cut_short, dict(_dates(root, url)))
    return Sitemap([], urls, is_cut_short, dict(_dates(root, url)))


def decoded(body: bytes) -> tuple[str, bool]:
    """The text of a file that may be gzipped, and whether it was cut short."""
    body, is_cut_short = _unpacked(body)
    return text_of_bytes(body).strip(), is_cut_short


def mended_xml(text: str) -> bytes:
    """Forgives a server's warnings before the XML, and an `&` that is not escaped."""
    declaration = _DECLARATION.search(text, endpos=2000)
    # Ending at a tag leaves out an address that was cut in two.
    xml = text[declaration.end() if declaration else 0 : text.rfind(">") + 1]
    return _LOOSE_AMPERSAND.sub(lambda match: match[1] or "&amp;", xml).encode()


def _unpacked(body: bytes) -> tuple[bytes, bool]:
    """As much as can be read, and whether there was more."""
    if not body.startswith(b"\x1f\x8b"):
        return body[:MAX_BYTES], len(body) > MAX_BYTES
    content, packed = bytearray(), gzip.GzipFile(fileobj=BytesIO(body))
    try:
        while len(content) <= MAX_BYTES and (piece := packed.read1(65536)):
            content += piece
    except (EOFError, OSError, zlib.error):
        return bytes(content), True
    return bytes(content[:MAX_BYTES]), len(content) > MAX_BYTES


def _parse(text: str) -> etree._Element | None:
    parser = etree.XMLParser(recover=True, remove_comments=True, resolve_entities=False)
    try:
        return etree.fromstring(mended_xml(text), parser)
    except etree.XMLSyntaxError:
        return None


def _name(element: etree._Element) -> str:
    """Without its namespace, or a prefix that was never declared."""
    return re.split("[}:]", str(element.tag))[-1]


def _addresses(root: etree._Element, entry: str, holder: str) -> Iterator[str]:
    for parent in root.iter():
        for child in parent if _name(parent) == entry else ():
            is_own = _name(child) == holder and child.get("rel", "alternate") == "alternate"
            if is_own and (address := (child.text or "").strip() or child.get("href")):
                yield address
                break  # Further links are translations.


def _dates(root: etree._Element, base: str) -> Iterator[tuple[str, str]]:
    for entry in root.iterchildren("{*}url", "{*}sitemap"):
        day = entry.findtext("{*}lastmod") or entry.findtext("{*}news/{*}publication_date")
        address = entry.findtext("{*}loc", "").strip() if day else ""
        for url in _absolute([address], base) if address else ():
            yield url, (day or "").strip()


def _absolute(addresses: Iterable[str], base: str) -> list[str]:
    urls = (one if is_web_url(one) else absolute_url(base, one) for one in addresses)
    return list(dict.fromkeys(filter(None, urls)))

"""Telling when two URLs mean the same page."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from pydantic_core import Url
from w3lib.url import safe_url_string

LINK_TITLES = ("url", "urls", "link", "links", "address", "href", "ссылка")  # Of a column.
_BARE_HOST = re.compile(
    r"(([\w-]+\.)+[^\W\d_]{2,}|(\d{1,3}\.){3}\d{1,3}|localhost)(:\d+)?([/?#]|$)"
)
TRACKING = re.compile(
    r"(utm_\w+|(g|y|ys|d|fb|ms|ym|tt)clid|[gw]braid|srsltid|_openstat|_ga|_gl|mc_[ce]id|roistat\w*"
    r"|adsubid|etext|erid|from|ref|referr?er)(=|$)",
    re.IGNORECASE,
)
_NEEDS_A_QUERY = re.compile(r"(?<!/index)\.(php|aspx?|jsp|cfm)$|/(produ[ci]t|item)/?$")


def is_web_url(text: str) -> bool:
    """By Python's rules and by the URL Standard's, with which the hub reads every address."""
    try:
        Url(text)
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def as_typed(text: str) -> str | None:
    """The http(s) address that a person means, who may have left out the scheme."""
    url = f"https://{text}" if _BARE_HOST.match(text) else text
    try:
        return safe_url_string(url) if is_web_url(url) else None
    except ValueError:
        return None


def page_url(url: str) -> str:
    """The address without its fragment and tracking parameters."""
    address, _, query = url.partition("#")[0].partition("?")
    pairs = query.split("&")
    kept = "&".join(pair for pair in pairs if pair and not TRACKING.match(pair))
    if query and not kept and _NEEDS_A_QUERY.search(address):  # There, ref names the product.
        kept = "&".join(pair for pair in pairs if pair.startswith("ref="))
    return f"{address}?{kept}" if kept else address


def page_key(url: str, identity: str | None = None) -> str:
    """What is the same in every spelling of a page's address, within one site.

    `identity` is a pattern for the part of the path that names the page.
    """
    parts = urlsplit(page_url(url))
    named = re.search(identity, parts.path) if identity else None
    path = unquote(named[0] if named else parts.path, errors="backslashreplace").rstrip("/")
    key = path.replace("#", "%23").replace("\0", "%00") or "/"
    if not parts.query:
        return key
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    return f"{key}?{urlencode(sorted(pairs))}"


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def home_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/"


def belongs_to(url: str, address: str) -> bool:
    """Whether a URL is on the site at `address`, or on one of its subdomains."""
    try:
        ports = {urlsplit(one).port or 80 for one in (url, address)}
    except ValueError:  # The port is not a number.
        return False
    is_same_port = len(ports) == 1 or ports == {80, 443}
    return is_same_port and f".{site_of(url)}".endswith(f".{site_of(address)}")


def without_login(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url, count=1)


def without_password(url: str) -> str:
    url = re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", url, count=1)
    return re.sub(r"(?<=[?&])password=[^&]*&?", "", url).rstrip("?&")


def on_site(urls: Iterable[str], source: str) -> list[str]:
    site = site_of(source)
    return [page_url(url) for url in urls if site_of(url) == site]

"""Which of a shop's links and sitemaps may lead to products."""

import re
from collections.abc import Hashable, Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from crawlsuite.extract.markup import Document
from crawlsuite.extract.urls import TRACKING, belongs_to, on_site


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()), re.IGNORECASE)


# Path segments that no product is under, wherever they stand.
_MACHINERY = _any_of(
    r"""checkouts? (my-?)?account log-?(in|out) sign-?(in|out|up) auth (catalog)?search poisk
    (product[-_])?compare sravnenie wish-?lists? (product[-_])?tags? tagged sort(-?by)? rss
    add[-_]?to[-_]?(cart|basket|wishlist) (shopping|view)[-_]?cart cart_items client_account
    wp-(admin|login|json|content) xmlrpc cdn-cgi bitrix sendfriend"""
)
# The site's other sections. Further down, "basket" or "calendar" is something to buy.
_SECTION = _any_of(
    r"""cart basket korzina orders? personal cabinet profile customer users? register admin api
    favou?rites? blogs? news novosti articles? stati posts? authors? forum press events calendar
    feed comments reviews otzyvy privacy(-policy)? polic(y|ies) legal oferta
    terms(-of-(use|service|sale)|(-and)?-conditions)?
    contacts?(-us)? kontakty about(-us)? o-nas o-kompanii faqs? help delivery dostavka shipping
    returns payment oplata careers vacanc(y|ies) vakansii"""
)
_ABOVE_SECTIONS = _any_of(r"[a-z]{2}([-_][a-z]{2})? pages? index info company common information")
_PRODUCT_PATH = re.compile(r"/products?/(?!compare|search)[^/]+/?")  # Whatever it is called.
_FILTER_PATH = re.compile(
    r"/filter/.*(?:-is-|-from-|-to-|\bapply\b|\bclear\b)|^/product[^/]*/.+/feed/?$"
)
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|pdf|docx?|xlsx?|csv|txt|zip|rar|gz|mp[34]|webm|css|js"
    r"|json|xml|rss|atom|oembed|ics|woff2?|exe)$"
)
_SCRIPT = re.compile(r"\.(?:php|s?html?|aspx?|jsp)$")

_PAGING = _any_of(
    r"page[ds]? pagen_\d+ page[-_]?(no|num|number|index) product-page pg p offset start limitstart"
)
_ROUTING = _any_of("route dispatch controller main_page action act do")
_ACTING = _any_of(
    r"""add[-_]?to[-_]?\w+ add buy remove\w* delete s q query search\w* keywords? tags?
    (\w+_)?compare replytocom log(in|out) register forgot_password back_?url"""
)
_ACTION = _any_of(r"(add|buy|del|remove)\w* \w*(cart|basket|compare\w*)")
_FILTERING = _any_of(
    r"""\w*filter.* pf_.* mfp features_hash (min|max)[-_]?price price([-_\[].*)? colou?rs? size
    brands? material rating (in_?)?stock(_status)? availability query_type_.* .+\[.*\]"""
)
_IDENTIFYING = _any_of(
    r"""(\w+_)?id id_\w+ (p|c|cat|category|prod|product|item|section)id c?path cat category
    product(_cat|_code)? item sku code slug section (section|element)_code post_type option"""
)
_COSMETIC = _any_of(
    r"""sort\w* \w*order(_?by)? dir(ection)? view(_?mode)? display mode layout limit per_?page
    page_?size count show_?all\w* product_list_\w+ \w*sess\w* sid \w*csid zenid variant(_id)?
    lang(uage)? currency print _\w*"""
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_IN_COLLECTION = re.compile(r"/collections?/[^/]+(?=/products?/[^/]+/?$)")
_PAGE_IN_PATH = re.compile(r"/page[-_/]?(\d{1,9})(?:\.html)?(?=/?$)")

_PRODUCT_WORD = _any_of("products? goods tovary?")
_GROUPING_WORD = _any_of(r"cats? categor\w+ tags? brands? attributes? taxonom\w+ collections?")
_EDITORIAL_WORD = _any_of(
    "blogs? posts? news articles? images? videos? pages? authors? users tags?"
)


def worth_visiting(url: str) -> bool:
    """Whether the address may be a product's or a listing's."""
    parts = urlsplit(url)
    path = unquote(parts.path).lower()
    if _FILE.search(path) or _FILTER_PATH.search(path) or _is_aside(path):
        return False
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if any(_ACTING.fullmatch(name) or _is_aside_route(name, value) for name, value in pairs):
        return False
    return not any(_FILTERING.fullmatch(name) for name, _ in pairs)


def shop_links(html: str, url: str) -> list[str]:
    """The links to other pages that are worth a visit, each in its plainest spelling."""
    page = Document(html, url)
    links = page.links(page.select("a[href], link[rel~=next]"))
    plain = (_plain(link) for link in on_site(links, url) if _is_same_server(link, url))
    worthwhile = filter(worth_visiting, dict.fromkeys(plain))
    here = _plain(page.url)  # Left out, or no two pages of a pager would have the same links.
    return [link for link in worthwhile if link != here and not _narrows(link, url)]


def listing_of(url: str) -> Hashable:
    """What all the pages of one listing share."""
    return _paged(url)[0]


def is_next_page(link: str, current_url: str) -> bool:
    """Whether the link leads to another page of the same listing."""
    (listing, page), (current_listing, current_page) = _paged(link), _paged(current_url)
    return listing == current_listing and page != current_page


def product_sitemaps(urls: Iterable[str]) -> list[str]:
    """The sitemaps named for products, else all but those named for something else."""
    words = {url: re.findall("[a-z]+", "?".join(urlsplit(url)[2:4]).lower()) for url in urls}

    def named(kind: re.Pattern[str]) -> set[str]:
        return {url for url in words if any(map(kind.fullmatch, words[url]))}

    editorial = named(_EDITORIAL_WORD)
    chosen = named(_PRODUCT_WORD) - named(_GROUPING_WORD) or words.keys() - editorial or words
    return [url for url in words if url in chosen]


def _is_aside(path: str) -> bool:
    if _PRODUCT_PATH.fullmatch(path):
        return False
    is_top = True
    for segment in _SCRIPT.sub("", path).strip("/").split("/"):
        if _MACHINERY.fullmatch(segment) or (is_top and _SECTION.fullmatch(segment)):
            return True
        is_top = is_top and bool(_ABOVE_SECTIONS.fullmatch(segment))
    return False


def _is_aside_route(name: str, value: str) -> bool:
    """Such as `route=checkout/cart` or `action=ADD2BASKET`."""
    if not _ROUTING.fullmatch(name):
        return False
    return bool(_ACTION.fullmatch(value)) or _is_aside(value.replace(".", "/"))


def _is_same_server(link: str, url: str) -> bool:
    try:
        return belongs_to(link, url)
    except ValueError:  # The port is not a number.
        return False


def _narrows(link: str, url: str) -> bool:
    """A link to this very page with a parameter that names no page is a filter of some kind."""
    target, here = urlsplit(link), urlsplit(url)
    if target.path != here.path or here.path.endswith(("/index.php", "/default.aspx")):
        return False
    added = set(parse_qsl(target.query)) - set(parse_qsl(here.query))
    known = (_PAGING, _IDENTIFYING, _ROUTING)
    return not all(any(kind.fullmatch(name) for kind in known) for name, _ in added)


def _plain(url: str) -> str:
    address, _, query = url.partition("?")
    address = _IN_COLLECTION.sub("", _SESSION_IN_PATH.sub("", address))
    if (page := _PAGE_IN_PATH.search(address)) and page[1] == "1":
        address = address[: page.start()] + address[page.end() :]
    kept = "&".join(dict.fromkeys(filter(_chooses_content, query.split("&"))))
    return f"{address}?{kept}" if kept else address


def _chooses_content(field: str) -> bool:
    name, _, value = field.partition("=")
    if _PAGING.fullmatch(name):
        return value != ("0" if name.endswith(("offset", "start")) else "1")
    return bool(field) and not (_COSMETIC.fullmatch(name) or TRACKING.match(field))


def _paged(url: str) -> tuple[Hashable, object]:
    """The listing, and the place in it."""
    parts = urlsplit(_plain(url))
    pairs = set(parse_qsl(parts.query))
    paging = {(name, value) for name, value in pairs if _PAGING.fullmatch(name) and value.isdigit()}
    in_path = _PAGE_IN_PATH.search(parts.path)
    path = _PAGE_IN_PATH.sub("", parts.path).rstrip("/")
    return (path, frozenset(pairs - paging)), (paging, in_path and in_path[1])

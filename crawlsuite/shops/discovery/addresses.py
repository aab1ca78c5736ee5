"""Which of a shop's addresses may lead to products, and what each says of its page."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from crawlsuite.extract.urls import TRACKING


def any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()), re.IGNORECASE)


# Path segments that no product is under, wherever they stand.
_MACHINERY = any_of(
    r"""checkouts? (my-?)?account log-?(in|out) sign-?(in|out|up) auth (catalog)?search poisk
    (product[-_])?compare sravnenie wish-?lists? (product[-_])?tags? tagged sort(-?by)? rss
    add[-_]?to[-_]?(cart|basket|wishlist) (shopping|view)[-_]?cart cart_items client_account
    add remove wp-(admin|login|json|content) xmlrpc cdn-cgi bitrix sendfriend
    (product[-_])?reviews?[-_](write|add|form) ask[-_](a[-_])?question"""
)
_STATE = "(tax|vat|curr|lang|locale|store|country|region|market|theme|layout|view|city|price)"
# Addresses that change the visitor's state when they are followed: as a segment, route or action.
_SWITCH = any_of(
    rf"""(set|change|choose|toggle)[-_]?{_STATE}(ency|uage|type|s)? switch[-_]{_STATE}(ency|uage)?
    {_STATE}(ency|uage)?[-_]?(switch(er)?|change|select(or)?|toggle) currency lang(uage)? locale
    i18n notify(_\w+)? unsubscribe redirect (ad|banner)[-_]?click productalert log-?off"""
)
_SWITCH_LABEL = re.compile(
    r"\b(?:in|ex)[ck]?l?(?:uding|usive)?\.? (?:vat|tax|gst|mwst|btw|iva|moms)\b|\b(?:с|без) ндс"
    r"|^(?:[$€£] ?)?(?:usd|eur|gbp|chf|cad|aud|pln|sek|nok|dkk|czk|jpy|rub)(?: ?[$€£])?$|^[$€£]$"
    r"|^(?:mobile|desktop|tablet) (?:site|version|view|layout)$",
    re.IGNORECASE,
)
# The site's other sections. None is a word for goods, as "basket" or "calendar" may be.
_SECTION = any_of(
    r"""cart korzina orders? personal cabinet profile customer users? register admin api
    favou?rites? blogs? news novosti articles? stati forum
    comments reviews? otzyvy privacy(-policy)? polic(y|ies) legal oferta
    terms(-of-(use|service|sale)|(-and)?-conditions)?
    contacts?(-us)? kontakty about(-us)? o-nas o-kompanii faqs? help delivery dostavka shipping
    returns payment oplata careers vacanc(y|ies) vakansii"""
)
_ABOVE_SECTIONS = any_of(r"[a-z]{2}([-_][a-z]{2})? pages? index info company common information")
_PRODUCT_PATH = re.compile(r"/products?/(?!compare|search)[^/]+/?")  # Whatever it is called.
_FILTER_PATH = re.compile(
    r"/filter/.*(?:-is-|-from-|-to-|\bapply\b|\bclear\b)|^/product[^/]*/.+/feed/?$"
)
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|pdf|docx?|xlsx?|csv|txt|zip|rar|gz|mp[34]|webm|css|js"
    r"|json|xml|rss|atom|oembed|ics|woff2?|exe)$"
)
_SCRIPT = re.compile(r"\.(?:php|s?html?|aspx?|jsp)$")

_PAGING = any_of(
    r"page[ds]? pagen_\d+ page[-_]?(no|num|number|index) product-page pg p offset start limitstart"
)
_ROUTING = any_of("route dispatch controller main_page action act do")
_ACTING = any_of(
    r"""add[-_]?to[-_]?\w+ add buy remove\w* delete s q query search\w* keywords? tags?
    (\w+_)?compare replytocom log(in|out) register forgot_password back_?url return_?(url|to)
    redirect\w* goto layout\w+"""
)
_ACTION = any_of(r"banner (add|buy|del|remove)\w* \w*(cart|basket|compare\w*)")
_FILTERING = any_of(
    r"""\w*filter.* pf_.* mfp features_hash (min|max)[-_]?price price([-_\[].*)? colou?rs? size
    brands? material rating (in_?)?stock(_status)? availability query_type_.* .+\[.*\]"""
)
_IDENTIFYING = any_of(
    r"""(\w+_)?id id_\w+ (p|c|cat|category|prod|product|item|section)id c?path cat category
    product(_cat|_code)? item sku code slug section (section|element)_code post_type option"""
)
_COSMETIC = any_of(
    r"""sort\w* \w*order(_?by)? dir(ection)? view(_?mode)? display mode layout limit per_?page
    page_?size count show_?all\w* product_list_\w+ \w*sess\w* sid \w*csid zenid variant(_id)?
    print _\w*"""
)
CHOICES = any_of(
    r"""(id_|set_?|change_?)?(lang(uage)?|locale|curr?(ency)?(_code)?|country|market) ___store
    (show_?|incl?_?|excl?_?)?(vat|tax)(_?(mode|type|display))?"""
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_IN_COLLECTION = re.compile(r"/collections?/[^/]+(?=/products?/[^/]+/?$)")
_PAGE_IN_PATH = re.compile(r"/page[-_/]?(\d{1,9})(?:\.html)?(?=/?$)")
_LOCALE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?", re.IGNORECASE)


class Shape(NamedTuple):
    """The pattern of an address, which the pages of one template tend to share."""

    section: str  # Its first folder.
    depth: int
    query: tuple[str, ...]  # Its parameters' names, and the values of those that choose a route.

    @property
    def is_flat(self) -> bool:
        """At the top of a site, any kind of page may stand beside any other."""
        return self.depth <= 1 and not self.query


class ListingName(NamedTuple):
    """What all the pages of one listing share."""

    path: str
    query: frozenset[tuple[str, str]]


class Place(NamedTuple):
    """Where a page stands in its listing."""

    number: int
    pager: str  # The parameter that numbers it.


FIRST = Place(0, "")


@lru_cache(maxsize=4096)
def worth_visiting(url: str, *, is_card: bool = False) -> bool:
    """Whether the address may be a product's or a listing's. A card's may be in any section."""
    parts = urlsplit(url)
    path = unquote(parts.path).lower()
    if _FILE.search(path) or _FILTER_PATH.search(path) or _is_aside(path, is_card):
        return False
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if any(_ACTING.fullmatch(name) or _is_aside_route(name, value) for name, value in pairs):
        return False
    return is_card or not any(_FILTERING.fullmatch(name) for name, _ in pairs)


def is_paging(parameter: str) -> bool:
    return bool(_PAGING.fullmatch(parameter))


def is_switch_label(text: str) -> bool:
    return len(text) < 40 and not any(map(str.isdigit, text)) and bool(_SWITCH_LABEL.search(text))


def narrows(link: str, url: str) -> bool:
    """A link to this very page with a parameter that names no page is a filter of some kind."""
    target, here = urlsplit(link), urlsplit(url)
    if target.path != here.path or here.path.endswith(("/index.php", "/default.aspx")):
        return False
    added = set(parse_qsl(target.query)) - set(parse_qsl(here.query))
    known = (_PAGING, _IDENTIFYING, _ROUTING, CHOICES)
    return not all(any(kind.fullmatch(name) for kind in known) for name, _ in added)


def plain(url: str, choices: Collection[str] = ()) -> str:
    """The address less what only sorts, tracks or switches. `choices` are switches that stay."""
    address, _, query = url.partition("?")
    address = _IN_COLLECTION.sub("", _SESSION_IN_PATH.sub("", address))
    if (page := _PAGE_IN_PATH.search(address)) and page[1] == "1":
        address = address[: page.start()] + address[page.end() :]
    fields = (field for field in query.split("&") if field in choices or _chooses_content(field))
    kept = "&".join(dict.fromkeys(fields))
    return f"{address}?{kept}" if kept else address


@lru_cache(maxsize=4096)
def shape_of(url: str) -> Shape:
    parts = urlsplit(url)
    segments = [segment for segment in parts.path.split("/") if segment]
    if len(segments) > 1 and _LOCALE.fullmatch(segments[0]):
        del segments[0]
    names = {
        f"{name}={value}" if _ROUTING.fullmatch(name) else name
        for name, value in parse_qsl(parts.query)
    }
    return Shape(segments[0] if len(segments) > 1 else "", len(segments), tuple(sorted(names)))


@lru_cache(maxsize=4096)
def place_of(url: str, page_param: str | None = None) -> tuple[ListingName, Place]:
    parts = urlsplit(plain(url))
    pairs = set(parse_qsl(parts.query))
    paging = {
        (name, value)
        for name, value in pairs
        if (name == page_param or _PAGING.fullmatch(name)) and value.isdecimal() and len(value) < 10
    }
    places = [Place(int(value), name) for name, value in paging]
    if in_path := _PAGE_IN_PATH.search(parts.path):
        places.append(Place(int(in_path[1]), "/"))
    path = _PAGE_IN_PATH.sub("", parts.path).rstrip("/")
    return ListingName(path, frozenset(pairs - paging)), max(places, default=FIRST)


def _is_aside(path: str, is_card: bool = False) -> bool:
    if _PRODUCT_PATH.fullmatch(path):
        return False
    is_top = not is_card
    for segment in _SCRIPT.sub("", path).strip("/").split("/"):
        if _MACHINERY.fullmatch(segment) or (is_top and _SECTION.fullmatch(segment)):
            return True
        # Further down, "currency" or "languages" is something to buy.
        if _SWITCH.fullmatch(segment) and (is_top or segment not in ("currency", "language")):
            return True
        is_top = is_top and bool(_ABOVE_SECTIONS.fullmatch(segment))
    return False


def _is_aside_route(name: str, value: str) -> bool:
    """Such as `route=checkout/cart` or `action=ADD2BASKET`."""
    if not _ROUTING.fullmatch(name):
        return False
    return bool(_ACTION.fullmatch(value)) or _is_aside(value.replace(".", "/"))


def _chooses_content(field: str) -> bool:
    name, _, value = field.partition("=")
    if _PAGING.fullmatch(name):
        return value != ("0" if name.endswith(("offset", "start")) else "1")
    is_cosmetic = _COSMETIC.fullmatch(name) or CHOICES.fullmatch(name) or TRACKING.match(field)
    return bool(field) and not is_cosmetic

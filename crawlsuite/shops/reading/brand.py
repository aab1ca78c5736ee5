"""A product's brand: from markup, else from what the page shows, else from its scripts."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute, text_of
from crawlsuite.shops.page import BRAND_PATHS
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts, agreed
from crawlsuite.shops.reading.labels import label, labelled
from crawlsuite.shops.reading.view import View, names_of

_BRAND = (
    r"(?:product )?brand(?: name|s(?= ?:))?|marke(?:nname)?|marque|marca|marchio|mere?k|marka|brend"
    r"|(?:varu)?märke|(?:vare)?m[æe]rke|(?:tuote)?merkki|značka|márka|μάρκα|бр[еэ]нд|品牌|廠牌"
    r"|(?:торговая |торгова )?марка|ブランド名?|브랜드|الماركة|العلامة التجارية|برند|מותג|แบรนด์"
    r"|thương hiệu"
)
_MAKER = (
    r"(?:make/)?manufacturer|manufactured by|vendor|hersteller|fabricante?|produttore|fabrikant"
    r"|producent|výrobce|producător|gyártó|üretici|производитель|виробник|メーカー|제조사"
    r"|tillverkare|produsent|valmistaja|výrobca|proizvođač|gamintojas|κατασκευαστής|יצרן|made by"
)
_LABELS = (label(_BRAND), label(_MAKER))
_CLASS = re.compile(r"(?:brand|vendor|manufacturer|hersteller)(?!s|ed|ing)")
# The shop's own logo and colours.
_HOUSE_STYLE = re.compile(r"navbar|site-|header|btn|button|(?:text|bg|border|colou?r)-+brand")
_LINK = re.compile(
    r"[/?&](?:brands?|marken?|marques?|marcas?|vendors?|hersteller|manufacturers?)(?:_id)?[/?=]"
    r"(?P<page>.+)",
    re.IGNORECASE,
)
_BRAND_LINKS = "a:is({})".format(", ".join(f"[href*='{path}']" for path in BRAND_PATHS))
_SEPARATOR = re.compile(r" [-|–—] ")
_BYLINE = re.compile(r"^(?:(?:more|mehr) (?:from|by|von)|by|von|par) ", re.IGNORECASE)
_STORE = re.compile(
    r"(?:visit the|besuchen? (?:sie )?den|visiter la boutique|visita l[ao] (?:store di|tienda de))"
    r" (.+?)(?:[ -]store)?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:^|_id=)\d+(?:[/&]|$)")
_CODE_AFTER = re.compile(r" \S*\d{5}\S*$")
_LOGOS = ":is([class*=brand], [class*=manufacturer]) img"
_MAX_LINKS = 300
_MAX_LABEL = 20  # Characters.
_NO_BRAND = re.compile(
    rf"(?:{_BRAND}|{_MAKER})s?|n/?a|none|null|undefined|default|unknown|other|[\W\d]*|https?:.*"
    r"|.*[{}<>?:].*|(?:all|view|see|shop|more|visit|alle|mehr|все) .*"
    r"|does not apply|not (?:applicable|specified)|my store|не указан\w*|нет"
)
# What follows in a name is another maker's product, which this one goes with.
_GOES_WITH = re.compile(
    r"for|fits|compatible|replaces|für|passend|pour|para|per|voor|dla|для|под", re.IGNORECASE
)
_SHORT_COUNTRIES = {"usa", "uk", "prc", "korea", "сша", "рф", "кнр", "корея"}
_MAX_LENGTH, _MAX_WORDS = 40, 5


def choose_brand(
    view: View, claims: Sequence[Claim], scripts: Scripts, tags: dict[str, str]
) -> tuple[str | None, str]:
    title = text_of(view.page.tree.css_first("title")) or ""
    shop_names = _shop_names(view, title, tags)
    stated = [
        (_SEPARATOR.split(claim.brand)[0], f"{claim.source} brand")
        for claim in claims
        if claim.brand
    ]

    def candidates() -> Iterator[tuple[str | None, str]]:
        # Many templates give the shop as the brand of all that it sells.
        yield from (one for one in stated if not _is_among(one[0], shop_names))
        yield from ((text, "label on the page") for text in labelled(view, _LABELS[0]))
        yield from ((text, "brand by the title") for text in _by_the_title(view))
        yield from ((_maker(text), "label on the page") for text in labelled(view, _LABELS[1]))
        if stated:
            yield _in_name(view.name, _linked(view)), "a brand's link or logo"
        yield from stated
        for node in view.own("[data-brand], [data-product-brand]", 3):
            yield (
                attribute(node, "data-brand") or attribute(node, "data-product-brand"),
                "brand attribute",
            )
        yield _reported(view, scripts, title), "brand in the page's scripts"
        yield _over_the_title(view, title, shop_names), "brand by the title"
        yield _in_name(view.name, _linked(view)), "a brand's link or logo"
        # A maker that sells its own goods puts its name in theirs.
        about = f"{title}\n{tags.get('description', '')}\n{view.text}"
        own = _in_name(view.name, shop_names) or _before_name(view.name, shop_names, about)
        yield own, "the shop's name, in the product's"

    return next((one for one in candidates() if is_brand(one[0])), (None, ""))


def is_brand(text: str | None) -> bool:
    if not text or len(text) > _MAX_LENGTH or len(text.split()) > _MAX_WORDS:
        return False
    return not _NO_BRAND.fullmatch(text.lower())


def _maker(text: str) -> str | None:
    """Under "Manufacturer", a shop may give the country, in place of the maker or after it."""
    maker = text.replace("(", ",").rstrip(")").rsplit(",", 1)
    if maker[-1].strip().lower() not in _countries():
        return text
    return maker[0].strip() if len(maker) > 1 else None


@cache
def _countries() -> set[str]:
    from babel import Locale

    names = (name for code in ("en", "ru", "uk") for name in Locale(code).territories.values())
    return {name.lower() for name in names} | _SHORT_COUNTRIES


def _shop_names(view: View, title: str, tags: dict[str, str]) -> list[str]:
    """A page's title ends with the shop's name, unless that ending is the product's own."""
    host = (urlsplit(view.page.url).hostname or "").removeprefix("www.").partition(".")[0]
    ending = _SEPARATOR.split(title)[1:][-1:]
    is_the_products = (view.name or "").endswith(tuple(ending))
    return [tags.get("og:site_name", ""), host, *([] if is_the_products else ending)]


def _by_the_title(view: View) -> Iterator[str]:
    """Text whose element is named for a brand, or that links to a brand's page or store."""
    for index in sorted(view.around(10, 15), key=lambda n: abs(n - view.at)):
        node, text = view.nodes[index], _BYLINE.sub("", view.pieces[index])
        store = _STORE.fullmatch(text)
        is_named = store or any(_names(one, text) for one in islice(view.branch(node), 2))
        # A link that heads the product's own block looks like a card's.
        if is_named and (view.owns(node) or (index - view.at <= 3 and not view.is_foreign(node))):
            yield store[1] if store else _CODE_AFTER.sub("", text)


def _names(element: LexborNode, text: str) -> bool:
    """Whether the element calls this text a brand. A link to a brand's page may say "Back"."""
    names = names_of(element)
    if _CLASS.search(names) and not _HOUSE_STYLE.search(names):
        # A box that says much else is one about the brand.
        return len(element.text(strip=True)) - len(text) <= _MAX_LABEL
    link = _LINK.search(unquote(attribute(element, "href")))
    if not link:
        return False
    return bool(_NUMBERED.search(link["page"])) or _letters(text) in _letters(link["page"])


def _over_the_title(view: View, title: str, shop_names: Sequence[str]) -> str | None:
    """A line by the heading, which the page's title puts right before the product's name."""
    lead, name, _ = title.partition(view.name or title or " ")
    lead = lead.strip()
    is_shown = any(view.pieces[n] == lead for n in view.around(3, 3))
    return lead if name and is_shown and not _is_among(lead, shop_names) else None


def _reported(view: View, scripts: Scripts, title: str) -> str | None:
    """Scripts tell of other products too, so the name must bear a brand out, or most must agree."""
    brands = scripts.brands()
    tracked = agreed(brands)
    # The name may tell of what the product goes with.
    own_text = view.lower.replace((view.name or "").lower(), "") if tracked else ""
    is_shown = tracked and re.search(rf"(?<!\w){re.escape(tracked.lower())}(?!\w)", own_text)
    named = _in_name(view.name, brands) or _before_name(view.name, sorted(set(brands)), title)
    return named or (tracked if is_shown else None)


def _linked(view: View) -> list[str]:
    links = view.page.select(_BRAND_LINKS)[:_MAX_LINKS]
    logos = [*(link.css_first("img") or link for link in links), *view.own(_LOGOS)]
    return [*(link.text(strip=True) for link in links), *(attribute(one, "alt") for one in logos)]


def _before_name(name: str | None, brands: Sequence[str], text: str) -> str | None:
    """One of these that the text puts right before the name's first word."""
    first = next((word for word in (name or "").split() if word.lower() != "the"), None)
    for brand in filter(None, (brand.strip("®™ ") for brand in brands)):
        pattern = rf"\b({re.escape(brand)})[®™]? {re.escape(first or '')}(?!\w)"
        if first and (match := re.search(pattern, text, re.IGNORECASE)):
            return match[1]
    return None


def _in_name(name: str | None, brands: Sequence[str]) -> str | None:
    """The first words of a name that spell one of these, as the name writes them."""
    known = set(map(_letters, brands)) - {""}
    leading = (name or "").split()[:_MAX_WORDS]
    words = list(takewhile(lambda word: not _GOES_WITH.fullmatch(word), leading))
    runs = (
        words[start:stop] for start in range(len(words)) for stop in range(len(words), start, -1)
    )
    spelt = (" ".join(run).strip("®™,:-–| ") for run in runs)
    return next((text for text in spelt if _letters(text) in known and text != name), None)


def _is_among(name: str, names: Sequence[str]) -> bool:
    return _letters(name) in map(_letters, names)


def _letters(text: str) -> str:
    """Less its accents, which an address or a product's name often leaves out."""
    return "".join(filter(str.isalnum, normalize("NFD", text.lower())))

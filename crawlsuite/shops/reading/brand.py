"""A product's brand: from markup, else from what the page shows, else from its scripts."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from crawlsuite.extract.markup import attribute, text_of
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts, agreed
from crawlsuite.shops.reading.labels import label, labelled
from crawlsuite.shops.reading.view import View, names_of

_BRAND = (
    r"brand(?: name)?|marke|marque|marca|merk|marka|märke|varumärke|mærke|merke|značka|márka"
    r"|бренд|(?:торговая )?марка|品牌|ブランド|브랜드|الماركة|العلامة التجارية|thương hiệu"
)
_MAKER = (
    r"(?:make/)?manufacturer|manufactured by|vendor|hersteller|fabricante?|produttore|fabrikant"
    r"|producent|výrobce|producător|gyártó|üretici|производитель|виробник|メーカー|제조사"
)
_LABELS = (label(_BRAND), label(_MAKER))
_CLASS = re.compile(r"(?:brand|vendor|manufacturer|hersteller)(?!s|ed|ing)")
# The shop's own logo and colours.
_HOUSE_STYLE = re.compile(r"navbar|site-|header|btn|button|(?:text|bg|border|colou?r)-+brand")
_LINK = re.compile(
    r"/(?:brands?|marken?|marques?|marcas?|vendors?|manufacturers?(?:_id)?)[/?=].", re.I
)
_BRAND_PATHS = ("/brand", "/marke", "/marque", "/marca", "manufacturer", "hersteller")
_BRAND_LINKS = "a:is({})".format(", ".join(f"[href*='{path}']" for path in _BRAND_PATHS))
_SEPARATOR = re.compile(r" [-|–—] ")
_BYLINE = re.compile(r"(?:by|von|par) (.+)|visit the (.+) store", re.IGNORECASE)
_MAX_LINKS = 300
_NO_BRAND = re.compile(
    rf"(?:{_BRAND}|{_MAKER})s?|n/?a|none|null|undefined|default|unknown|other|[\W\d]*|https?:.*"
    r"|.*[{}<>?:].*|(?:all|view|see|shop|more|visit|alle|mehr|все) .*"
)
_MAX_LENGTH, _MAX_WORDS = 40, 5


def choose_brand(
    view: View, claims: Sequence[Claim], scripts: Scripts, tags: dict[str, str]
) -> tuple[str | None, str]:
    title = text_of(view.page.tree.css_first("title")) or ""
    host = (urlsplit(view.page.url).hostname or "").removeprefix("www.").partition(".")[0]
    shop_names = [tags.get("og:site_name", ""), host, *_SEPARATOR.split(title)[1:][-1:]]
    stated = [
        (_SEPARATOR.split(claim.brand)[0], f"{claim.source} brand")
        for claim in claims
        if claim.brand
    ]

    def candidates() -> Iterator[tuple[str | None, str]]:
        # Many templates give the shop as the brand of all that it sells.
        yield from (one for one in stated if _letters(one[0]) not in map(_letters, shop_names))
        yield from ((text, "label on the page") for text in labelled(view, _LABELS[0]))
        yield from ((text, "brand by the title") for text in _by_the_title(view))
        yield from ((text, "label on the page") for text in labelled(view, _LABELS[1]))
        yield from stated
        for node in view.own("[data-brand], [data-product-brand]", 3):
            yield (
                attribute(node, "data-brand") or attribute(node, "data-product-brand"),
                "brand attribute",
            )
        yield _reported(view, scripts), "brand in the page's scripts"
        yield _in_name(view.name, _linked(view)), "a brand's page, linked from this one"
        # A maker that sells its own goods puts its name in theirs.
        about = f"{title}\n{tags.get('description', '')}\n{view.text}"
        own = _in_name(view.name, shop_names) or _before_name(view.name, shop_names, about)
        yield own, "the shop's name, in the product's"

    return next((one for one in candidates() if _is_brand(one[0])), (None, ""))


def _is_brand(text: str | None) -> bool:
    if not text or len(text) > _MAX_LENGTH or len(text.split()) > _MAX_WORDS:
        return False
    return not _NO_BRAND.fullmatch(text.lower())


def _by_the_title(view: View) -> Iterator[str]:
    """Text whose element is named for a brand, or that links to a brand's page or store."""
    for index in sorted(view.around(10, 15), key=lambda n: abs(n - view.at)):
        node, text = view.nodes[index], view.pieces[index]
        byline = _BYLINE.fullmatch(text)
        if not ((byline and byline[2]) or any(map(_names_a_brand, islice(view.branch(node), 2)))):
            continue
        # A link that heads the product's own block looks like a card's.
        if view.owns(node) or (index - view.at <= 3 and not view.is_foreign(node)):
            yield (byline[1] or byline[2]) if byline else text


def _names_a_brand(element: LexborNode) -> bool:
    names = names_of(element)
    is_named = _CLASS.search(names) and not _HOUSE_STYLE.search(names)
    return bool(is_named or _LINK.search(attribute(element, "href")))


def _reported(view: View, scripts: Scripts) -> str | None:
    """Scripts tell of other products too, so the name must bear a brand out, or most must agree."""
    brands = scripts.brands()
    tracked = agreed(brands)
    is_shown = tracked and tracked.lower() in view.lower
    return _in_name(view.name, brands) or (tracked if is_shown else None)


def _linked(view: View) -> list[str]:
    links = view.page.select(_BRAND_LINKS)[:_MAX_LINKS]
    logos = (attribute(link.css_first("img") or link, "alt") for link in links)
    return [*(link.text(strip=True) for link in links), *logos]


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
    words = (name or "").split()[:_MAX_WORDS]
    runs = (
        words[start:stop] for start in range(len(words)) for stop in range(len(words), start, -1)
    )
    spelt = (" ".join(run).strip("®™,:-–| ") for run in runs)
    return next((text for text in spelt if _letters(text) in known and text != name), None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))

"""A product's brand: from markup, else from what the page shows, else from its scripts."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit

from crawlsuite.extract.markup import attribute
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
_LINK = re.compile(
    r"/(?:brands?|marken?|marques?|marcas?|vendors?|manufacturers?(?:_id)?)[/?=].", re.I
)
_NO_BRAND = re.compile(
    rf"(?:{_BRAND}|{_MAKER})s?|n/?a|none|null|undefined|default|unknown|other|[\W\d]*|https?:.*"
    r"|.*[{}<>?:].*|(?:all|view|see|shop|more|visit|alle|mehr|все) .*"
)
_MAX_LENGTH, _MAX_WORDS = 40, 5


def choose_brand(
    view: View, claims: Sequence[Claim], scripts: Scripts, site_name: str
) -> tuple[str | None, str]:
    def candidates() -> Iterator[tuple[str | None, str]]:
        yield from ((claim.brand, f"{claim.source} brand") for claim in claims)
        yield from ((text, "label on the page") for text in labelled(view, _LABELS[0]))
        yield from ((text, "brand by the title") for text in _by_the_title(view))
        yield from ((text, "label on the page") for text in labelled(view, _LABELS[1]))
        for node in view.own("[data-brand], [data-product-brand]", 3):
            yield (
                attribute(node, "data-brand") or attribute(node, "data-product-brand"),
                "brand attribute",
            )
        yield _reported(view, scripts), "brand in the page's scripts"
        yield _own_label(view, site_name), "the shop's name, in the product's"

    return next((one for one in candidates() if _is_brand(one[0])), (None, ""))


def _is_brand(text: str | None) -> bool:
    if not text or len(text) > _MAX_LENGTH or len(text.split()) > _MAX_WORDS:
        return False
    return not _NO_BRAND.fullmatch(text.lower())


def _by_the_title(view: View) -> Iterator[str]:
    """Text whose element is named for a brand, or that links to a brand's page."""
    for index in sorted(view.around(4, 15), key=lambda n: abs(n - view.at)):
        node = view.nodes[index]
        nearby = islice(view.branch(node), 2)
        if any(
            (_CLASS.search(names_of(one)) and "navbar" not in names_of(one))
            or _LINK.search(attribute(one, "href"))
            for one in nearby
        ) and (view.owns(node) or (abs(index - view.at) <= 3 and not view.is_foreign(node))):
            yield re.sub(r"^(?:by|von|par) ", "", view.pieces[index], flags=re.IGNORECASE)


def _reported(view: View, scripts: Scripts) -> str | None:
    """Scripts tell of other products too, so the name must bear a brand out, or most must agree."""
    brands = scripts.brands()
    tracked = agreed(brands)
    is_shown = tracked and tracked.lower() in view.lower
    return _in_name(view.name, brands) or (tracked if is_shown else None)


def _own_label(view: View, site_name: str) -> str | None:
    """A maker that sells its own goods puts its name in theirs."""
    host = (urlsplit(view.page.url).hostname or "").removeprefix("www.").partition(".")[0]
    return _in_name(view.name, [site_name, host])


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

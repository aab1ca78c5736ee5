"""One page that a shop has served. Each thing is read from it once, and only if it is asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from crawlsuite.extract.markup import Document, attribute, text_of
from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.page import Card, ProductPage
from crawlsuite.shops.pinned.products import read_product

# The fields of a product that each selector gives.
SELECTED_FIELDS = {
    "name": ("name",),
    "price": ("price", "regular_price"),
    "sku": ("sku",),
    "size": ("amount", "units", "size_known"),
    "amount": ("amount", "units", "size_known"),
    "description": ("description",),
    "breadcrumbs": ("category",),
    "images": ("images",),
}
_OUTAGE = re.compile(
    r"^(?:site )?maintenance(?: mode)?$|(?:under|down for|closed for) maintenance"
    r"|^scheduled maintenance|be (?:right )?back\b|temporarily (?:un|closed|down)"
    r"|service unavailable|database error|too many requests|wartungs(?:arbeiten|modus)"
    r"|something went wrong|error establishing|(?:fatal|internal server) error|verify you are human"
    r"|en maintenance|en mantenimiento|przerwa techniczna|техническ\w+ работ|временно недоступ"
)
_NOT_FOUND = re.compile(
    r"^(?:error |ошибка )?404\b|not (?:be )?found|nicht gefunden|introuvable|no encontrad"
    r"|nie (?:znaleziono|został\w? znalezion)|не найден"
)
_LOGIN = r"log ?in|sign ?in|register|anmeld|einlogg|connect|inicia|zaloguj|войд|авториз"
_PRICE = r"pric|preis|prix|precio|cen[ęya]|цен[уыа]"
_LOGIN_FOR_PRICE = re.compile(
    rf"(?:{_LOGIN})[^\n]{{0,50}}(?:{_PRICE})|(?:{_PRICE})[^\n]{{0,50}}(?:{_LOGIN})"
)


class Visit:
    def __init__(
        self, html: str, url: str, selectors: Selectors, use_platforms: bool = True
    ) -> None:
        self.html, self.url, self.selectors = html, url, selectors
        self.use_platforms = use_platforms
        self.whole: Callable[[], Visit] | None = None  # If `html` is without the shop's frame.
        self.read_apart: ProductPage | None = None  # By the general reader, in another process.

    @cached_property
    def document(self) -> Document:
        document = Document(self.html, self.url)
        if self.read_apart:
            document.drop_unseen()  # As the general reader would have.
        return document

    @property
    def is_pinned(self) -> bool:
        """With a name and a price, the selectors are all that is used. Fewer only overrule."""
        return bool(self.selectors.name and self.selectors.price)

    @cached_property
    def page(self) -> ProductPage:
        selectors = self.selectors
        pinned = [name for name in SELECTED_FIELDS if getattr(selectors, name)]
        if self.is_pinned:
            page = read_product(self.html, self.url, selectors)
        elif pinned:
            own = read_product(self.html, self.url, selectors)
            page = _overruled(self._general, own, [n for n in pinned if n not in own.unmatched])
            is_sure = page.is_price_sure or "price" in set(pinned) - own.unmatched
            page = replace(page, unmatched=own.unmatched & set(pinned), is_price_sure=is_sure)
        else:
            page = self._general
        for name in set(pinned) - page.unmatched:
            page.sources[SELECTED_FIELDS[name][0]] = f"selector {getattr(selectors, name)}"
        for product in () if self.is_pinned else page.products:
            product.currency = product.currency or selectors.currency
        return page

    @cached_property
    def rescued(self) -> ProductPage | None:
        """The page with what the general reader makes of a name or price whose selector failed."""
        page = self.page
        lost = [name for name in ("name", "price") if name in page.unmatched]
        if all(getattr(page.products[0], name) for name in lost):
            return None
        general = self._general
        mended = _overruled(page, general, lost)
        is_product = general.is_product and not mended.products[0].fault()
        if not (is_product or general.needs_browser):
            return None
        return replace(mended, is_product=is_product, needs_browser=general.needs_browser)

    @property
    def best(self) -> ProductPage:
        return self.rescued or self.page

    @property
    def cards(self) -> list[Card]:
        return self.page.cards if self.page.is_product else self._general.cards

    @property
    def general_cards(self) -> list[Card]:
        return self._general.cards

    @property
    def stated_count(self) -> int | None:
        return self._general.stated_count

    @property
    def language(self) -> str:
        root = self.document.tree.root
        return attribute(root, "lang").lower().replace("_", "-") if root else ""

    @property
    def says_outage(self) -> bool:
        return any(map(_OUTAGE.search, self._headings))

    @property
    def says_not_found(self) -> bool:
        return any(map(_NOT_FOUND.search, self._headings))

    @property
    def wants_login_for_price(self) -> bool:
        return bool(_LOGIN_FOR_PRICE.search(self.text.lower()))

    @cached_property
    def text(self) -> str:
        """All that the page shows, a block to a line."""
        tree = self.document.tree.clone()
        tree.strip_tags(["script", "style", "noscript"])
        for block in tree.css("p, div, li, td, h1, h2, h3, h4"):
            block.insert_after("\n")
        return tree.body.text() if tree.body else ""

    @cached_property
    def _headings(self) -> list[str]:
        return [
            (text_of(node) or "").lower()[:200] for node in self.document.select("title, h1")[:4]
        ]

    @cached_property
    def _general(self) -> ProductPage:
        if self.read_apart:
            return self.read_apart
        from crawlsuite.shops.any_page import read_document  # Slow to import.

        return read_document(self.document, self.url, use_platforms=self.use_platforms)


def _overruled(page: ProductPage, source: ProductPage, selectors: Sequence[str]) -> ProductPage:
    """Variants share a name, but only the one that is shown has the page's price, SKU and size."""
    products, sources = [replace(product) for product in page.products], dict(page.sources)
    for name in selectors:
        for field in SELECTED_FIELDS[name]:
            for product in products[: 1 if name in ("price", "sku", "size", "amount") else None]:
                setattr(product, field, getattr(source.products[0], field))
            if field in source.sources:
                sources[field] = source.sources[field]
    return replace(page, products=products, sources=sources)

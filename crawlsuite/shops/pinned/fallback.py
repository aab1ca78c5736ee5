"""A shop's page, read by its selectors as far as they go, and otherwise by the general reader."""

from collections.abc import Sequence
from dataclasses import replace

from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned.products import read_product

# The fields of a product that each selector gives.
_FIELDS = {
    "name": ("name",),
    "price": ("price",),
    "sku": ("sku",),
    "size": ("amount", "units", "size_known"),
    "amount": ("amount", "units", "size_known"),
    "description": ("description",),
    "breadcrumbs": ("category",),
    "images": ("images",),
}


def read_by_selectors(html: str, url: str, selectors: Selectors) -> ProductPage:
    """With a name and a price, the selectors are all that is used. Fewer only overrule."""
    pinned = [name for name in _FIELDS if getattr(selectors, name)]
    if selectors.name and selectors.price:
        page = read_product(html, url, selectors)
    else:
        page = _read_any(html, url)
        if pinned:
            own = read_product(html, url, selectors)
            _copy(own, page, [name for name in pinned if name not in own.unmatched])
            page = replace(page, unmatched=own.unmatched.intersection(pinned))
    for name in set(pinned) - page.unmatched:
        page.sources[_FIELDS[name][0]] = f"selector {getattr(selectors, name)}"
    for product in page.products:
        product.currency = product.currency or selectors.currency
    return page


def rescue(page: ProductPage, html: str) -> ProductPage | None:
    """The page with what the general reader makes of a name or price whose selector failed."""
    shown = page.products[0]
    lost = [name for name in ("name", "price") if name in page.unmatched]
    if all(getattr(shown, name) for name in lost):
        return None
    general = _read_any(html, shown.url.partition("#")[0])
    products = [replace(product) for product in page.products]
    mended = replace(page, products=products, sources=dict(page.sources))
    _copy(general, mended, lost)
    is_product = general.is_product and not products[0].fault()
    if not (is_product or general.needs_browser):
        return None
    return replace(mended, is_product=is_product, needs_browser=general.needs_browser)


def _copy(source: ProductPage, target: ProductPage, selector_names: Sequence[str]) -> None:
    """Variants share a name, but only the one that is shown has the page's price, SKU and size."""
    for name in selector_names:
        products = target.products[: 1 if name in ("price", "sku", "size", "amount") else None]
        for field in _FIELDS[name]:
            for product in products:
                setattr(product, field, getattr(source.products[0], field))
            if field in source.sources:
                target.sources[field] = source.sources[field]


def _read_any(html: str, url: str) -> ProductPage:
    from crawlsuite.shops.any_page import read_any_product  # Slow to import.

    return read_any_product(html, url)

"""Where a shop keeps each thing on its pages."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True, slots=True)
class Selectors:
    """CSS selectors, but for `page_param` and `currency`."""

    categories: str | None = None  # Links on the home page.
    products: str | None = None  # Links in a listing.
    pager: str | None = None  # A listing's links to its other pages.
    page_param: str | None = None  # For pager links that do not name it themselves.

    name: str | None = None
    price: str | None = None
    currency: str | None = None  # The ISO code of prices that name none.
    sku: str | None = None
    size: str | None = None  # Such as "/100 г".
    amount: str | None = None  # With `units`, a size that is in two elements.
    units: str | None = None
    description: str | None = None
    breadcrumbs: str | None = None
    images: str | None = None
    variants: str | None = None  # The element with InSales' `data-product-json`.

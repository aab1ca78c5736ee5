"""What is read from one page of a shop. It keeps no markup, so a crawl can hold thousands."""

from dataclasses import dataclass, field
from typing import NamedTuple

from crawlsuite.items import Availability, Product

SHOWN_ONLY = "shown on the page"  # The source of a price that no markup or selector gives.
BRAND_PATHS = ("/brand", "/marke", "/marque", "/marca", "manufacturer", "hersteller")


class Card(NamedTuple):
    """A block that stands for a product's page, as in a listing."""

    url: str
    name: str | None = None
    price: float | None = None
    availability: Availability | None = None
    is_main: bool = True  # Part of the page's own list, and not of a side box or a carousel.


class PriceTag(NamedTuple):
    """A sum that a page shows outside any card, and that may be its product's price."""

    value: float
    currency: str | None
    place: str  # Where it stands. The same on every page of a template.


@dataclass(frozen=True, slots=True)
class ProductPage:
    products: list[Product]  # Never empty. The variant that the page shows is first.
    unmatched: set[str]  # Selectors that matched nothing, or only other products.
    canonical: str | None
    is_product: bool
    needs_browser: bool = False  # It is a JavaScript shell.
    sources: dict[str, str] = field(default_factory=dict)  # Where each field's value came from.
    cards: list[Card] = field(default_factory=list)
    tags: list[PriceTag] = field(default_factory=list)  # The likeliest first.
    is_price_sure: bool = True  # Markup, a feed or a selector vouches for the price.
    is_kind_sure: bool = True  # Whether the page alone settles `is_product`.
    stated_count: int | None = None  # How many products a listing says it has, on all its pages.

"""What spiders yield, and so what a crawl's output holds."""

import math
from dataclasses import dataclass, field
from typing import Literal

Availability = Literal["InStock", "OutOfStock", "PreOrder"]


@dataclass(slots=True)
class Product:
    """One thing that a shop sells. Each variant is a product, with `#sku` after its URL.

    Storage, comparison and exports follow from these fields. A new one needs only a migration that
    adds its column to `crawlsuite_products`, and a reader that fills it.
    """

    url: str
    name: str | None = None
    variant: str | None = None  # Its own options, such as "UK 8 / Silver".
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    brand: str | None = None
    platform_id: str | None = None  # The shop software's own number for this product or variant.
    price: float | None = None
    regular_price: float | None = None  # The crossed-out one.
    currency: str | None = None
    availability: Availability | None = None
    category: str | None = None
    amount: float = 1
    units: str = "pcs"  # In the shop's own script: "g" or "г".
    size_known: bool = False  # If not, amount and units are stand-ins that give no unit price.
    description: str | None = None
    images: list[str] = field(default_factory=list)

    def fault(self) -> str | None:
        """Why this cannot be stored, if it cannot."""
        if not self.name:
            return "no name"
        if not self.price or not 0 < self.price < math.inf:
            return "no readable price"
        return None


@dataclass(slots=True)
class Attorney:
    """A person in the directory. What no page has given is None, or an empty list."""

    uuid: str
    name: str | None = None
    firm_name: str | None = None
    selection_type: str | None = None
    selection_years: str | None = None
    description: str | None = None
    street: str | None = None
    city: str | None = None
    state: str | None = None
    zip_code: str | None = None
    country: str | None = None
    geo_coordinates: str | None = None
    phone: str | None = None
    email: str | None = None
    firm_website_url: str | None = None
    professional_webpage_url: str | None = None
    about: str | None = None
    practice_areas: list[str] = field(default_factory=list)
    focus_areas: list[str] = field(default_factory=list)
    licensed_since: str | None = None
    education: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    honors: list[str] = field(default_factory=list)
    bar_activity: list[str] = field(default_factory=list)
    pro_bono: list[str] = field(default_factory=list)
    publications: list[str] = field(default_factory=list)
    linkedin_url: str | None = None
    facebook_url: str | None = None
    twitter_url: str | None = None
    findlaw_url: str | None = None
    profile_url: str | None = None
    profile_tier: str | None = None  # Only a profile gives it.
    scraped_at: str | None = None


@dataclass(slots=True)
class Sightings:
    """Who a listing page showed. It is stored, but is no part of the output."""

    area: str
    uuids: list[str]
    results: list[str]  # Those of them who were not only on a sponsored card.
    drafts: list[Attorney]  # Records that are not, or not yet, the ones for the output.


Method = Literal["fetch", "browser", "meta", "crawler_api", "none"]


@dataclass(slots=True)
class Article:
    url: str  # As it was given.
    title: str | None = None
    content: str | None = None
    description: str | None = None
    author: str | None = None
    date: str | None = None
    method: Method = "none"
    error: str | None = None  # Why there is no text, or only a teaser.
    rank: int | None = None  # These three come from Hacker News.
    score: int | None = None
    item_id: int | None = None
    markdown: str | None = None
    language: str | None = None
    is_teaser: bool = False  # The text is only what a paywall lets through.
    fetched_at: str | None = field(default=None, compare=False)

"""What is stored of a shop, as the judge sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from crawlsuite.items import Product
from crawlsuite.shops.signals.notes import Notebook

LISTED = "listed"
UNLISTED = "unlisted"  # On sale on its own page, to which nothing leads.
UNPRICED = "unpriced"  # Its page shows no price, so the stored one is out of date.
MISSING = "missing"  # Its page is gone, which the next crawl will confirm or not.
GONE = "gone"
ON_SALE = LISTED, UNLISTED
RETIRED = "#gone-"  # In the URL of a gone product whose address another has taken.


@dataclass(eq=False, slots=True)
class Row:
    key: str  # Names the product in its price history. It never changes.
    product: Product
    status: str | None = LISTED  # None for a row that was uploaded, and never crawled.
    id: int | None = None  # None for one that is new, or was removed.
    checked_at: str | None = None  # None until this release's readers have read it.

    @property
    def page(self) -> str:
        return self.product.url.partition("#")[0]


@dataclass
class Stored:
    rows: list[Row] = field(default_factory=list)  # The removed ones too.
    uploads: dict[str, Row] = field(default_factory=dict)  # By URL.
    sources: set[str] = field(default_factory=set)  # The feed or sitemap that has served it.
    dead: set[str] = field(default_factory=set)  # Listed pages known to be gone, or unpriced.
    notebook: Notebook = field(default_factory=Notebook)
    watched: set[int] = field(default_factory=set)  # The ids of those matched, or in review.


def free_key(url: str, key_of: Callable[[str], str], taken: set[str]) -> str:
    """A `Row.key` for the product at this address, which is then taken too."""
    page, mark, fragment = url.partition("#")
    keys = (f"{key_of(page)}{f' {n}' * (n > 1)}{mark}{fragment}" for n in count(1))
    key = next(key for key in keys if key not in taken)
    taken.add(key)
    return key

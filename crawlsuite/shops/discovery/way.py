"""A way of finding a shop's products. A spider is given a list of them, and takes them in turn."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from crawlsuite.shops.discovery.scope import Scope
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.pinned.watch import SelectorWatch
from crawlsuite.shops.rows import Stored
from crawlsuite.shops.survey import Survey
from crawlsuite.shops.visit import Visit


@dataclass(eq=False, slots=True)
class Lead:
    """An address to fetch."""

    url: str
    reader: "Way | None" = None  # For a feed, sitemap or listing. Other pages may be products.
    is_product: bool = False  # The shop, or the user, has given it as one.
    is_guess: bool = False  # A plain link, which may do anything when it is followed.
    is_further_page: bool = False  # Of a listing.
    is_check: bool = False  # Of a stored product's own address.
    validator: str = ""  # A header that makes the request conditional.
    depth: int = 0  # Links since the last page that showed a new product.

    @property
    def priority(self) -> int:
        """Products first, so that a trial is quick and the queue stays short."""
        if self.is_product or not (self.reader or self.is_guess):
            return 1
        return 0 if self.reader or self.is_further_page else -self.depth


class Answer(NamedTuple):
    visit: Visit
    body: bytes
    headers: Mapping[str, str]


class Miss(NamedTuple):
    """Why a lead gave no page."""

    cause: str
    is_gone: bool  # 404 or 410.
    is_refusal: bool  # Any answer that says "not here" or "not for you", as against a breakdown.


class Home(NamedTuple):
    visit: Visit
    scope: Scope
    stored: Stored
    watch: SelectorWatch
    sitemaps: list[str]  # Those that robots.txt names.
    allows: Callable[[str], bool]
    is_quick: bool


Step = Lead | ProductPage  # A feed gives whole products.


class Way:
    def __init__(self, survey: Survey, home: Home) -> None:
        self.survey, self.home = survey, home
        self.notes: list[str] = []

    def leads(self) -> Iterable[Lead]:
        """Asked whenever nothing is left to fetch and the ways before it have no more."""
        return ()

    def see(self, lead: Lead, visit: Visit) -> Iterable[Lead]:
        """Shown every page that may have been a product's."""
        return ()

    def holds_back(self, lead: Lead) -> bool:
        """Asked before such a page is queued. One that is held back is this way's to ask for."""
        return False

    def wants(self, lead: Lead) -> bool:
        """Asked as such a page is about to be fetched."""
        return True

    def gone(self, lead: Lead) -> None:
        """Told that such a page does not exist."""

    def read(self, lead: Lead, answer: Answer) -> Iterable[Step]:
        """Given the answer to a lead whose `reader` it is."""
        raise NotImplementedError

    def miss(self, lead: Lead, miss: Miss) -> bool:
        """Told that such a lead has failed. True if that need not count against the run."""
        return False

    def conclude(self) -> None:
        """The crawl has run to its end."""

"""What a directory's one file declares: its addresses, and how its pages are read."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from crawlsuite.directory import json_ld
from crawlsuite.items import Attorney


class Place(NamedTuple):
    """A city, as addresses spell it."""

    city: str  # los-angeles
    state: str  # california
    state_code: str  # CA


class Card(NamedTuple):
    """One person on a listing page."""

    uuid: str
    attorney: Callable[[], Attorney]  # A crawl meets most people several times, and asks once.
    tier: str = "result"  # Cards of another tier may say more, so one of each is read.
    sponsored: bool = False


class Listing(NamedTuple):
    """One page of a practice area. What the page does not say is None."""

    cards: list[Card]
    page_count: int | None = None
    total: int | None = None  # Results on all pages, without the sponsored cards.
    has_next: bool = False
    next_url: str | None = None  # In place of `page_count`, where a page's number gives no address.


class Source(ABC):
    """A site declares `name`, `address` and the four abstract methods. The rest is optional."""

    name: ClassVar[str]  # Its people are stored under this, so it must not change.
    address: ClassVar[str]
    page_size: ClassVar[int] = 25

    def __init__(self, base_url: str | None = None) -> None:
        for attribute in ("name", "address"):
            if not hasattr(self, attribute):
                raise TypeError(f"{type(self).__name__} must declare `{attribute}`")
        self.site = (base_url or self.address).rstrip("/")
        self.notes: Counter[str] = Counter()  # For the run's account, with how often each applied.

    @abstractmethod
    def city_url(self, place: Place) -> str:
        """The page that links to a city's practice areas."""

    @abstractmethod
    def read_areas(self, html: str, place: Place) -> dict[str, str]:
        """Each practice area's label, by its slug."""

    @abstractmethod
    def listing_url(self, place: Place, area: str, number: int) -> str:
        """Pages are numbered from 1."""

    @abstractmethod
    def read_listing(self, html: str, url: str) -> Listing: ...

    def card(self, key: str, *, sponsored: bool = False, **fields: Any) -> Card:
        """A card from the site's own id for a person, which another site may also use."""
        uuid = str(uuid5(NAMESPACE_URL, f"{self.name}/{key}"))
        tier = "sponsored" if sponsored else "result"
        return Card(uuid, lambda: Attorney(uuid, **fields), tier, sponsored)

    def read_profile(self, html: str, url: str, listed: Attorney) -> Attorney | None:
        """All that a profile says, or None if the page is not this person's."""
        return json_ld.read_profile(html, listed, self.uuid_at)

    def profile_url(self, url: str) -> str:
        """Where to fetch a profile that a card links to."""
        return url

    def uuid_at(self, url: str) -> str | None:
        """Whose profile an address leads to, if the address tells."""
        return None

    def place_at(self, url: str, asked: Place) -> Place:
        """The site's own spelling of a city, from where the request for its page ended."""
        return asked

    def state_url(self, place: Place) -> str | None:
        """A page of the state's cities, from which to suggest one."""
        return None

    def read_cities(self, html: str, place: Place) -> list[str]:
        """The slugs of the cities on that page."""
        return []

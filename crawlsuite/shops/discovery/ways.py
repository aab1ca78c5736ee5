"""Which ways of discovery a shop is given, and in what order."""

from crawlsuite.shops.discovery.feed import PlatformFeed, feed_of
from crawlsuite.shops.discovery.links import Links
from crawlsuite.shops.discovery.listings import PinnedListings, SitemapsForGaps
from crawlsuite.shops.discovery.sitemaps import Sitemaps
from crawlsuite.shops.discovery.stored import StoredPages
from crawlsuite.shops.discovery.way import Way
from crawlsuite.shops.visit import Visit

BY_SELECTORS = PinnedListings, SitemapsForGaps, StoredPages
GENERAL = PlatformFeed, Sitemaps, Links, StoredPages


def ways_for(home: Visit) -> tuple[type[Way], ...]:
    return BY_SELECTORS if home.selectors.categories and home.selectors.products else GENERAL


def needs_browser(home: Visit) -> bool:
    """Whether the home page is a JavaScript shell, and nothing else leads to the products."""
    return ways_for(home) is GENERAL and not feed_of(home) and home.page.needs_browser

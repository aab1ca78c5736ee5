"""What is particular to one shop software, a file each.

A file in this folder that sets `PLATFORM` is found by itself.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from crawlsuite.extract.markup import Document
from crawlsuite.shops.platforms.base import Feed, Platform
from crawlsuite.shops.reading.claims import Claim


@cache
def platforms() -> list[Platform]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return [module.PLATFORM for module in modules if hasattr(module, "PLATFORM")]


def find_feed(html: str, url: str) -> Feed | None:
    """The feed of the platform that a home page is built on. The shop may have turned it off."""
    feeds = [platform.feed for platform in platforms() if platform.feed]
    # A shop that has moved keeps a few traces of its old platform.
    likeliest = max(feeds, key=lambda feed: len(feed.sign.findall(html)))
    return likeliest(html, url) if likeliest.sign.search(html) else None


def platform_claims(page: Document) -> list[Claim]:
    """What the shop's software has put in a page for its own scripts."""
    return [claim for platform in platforms() for claim in platform.claims(page)]

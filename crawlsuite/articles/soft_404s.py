"""The evidence for a soft 404: a home page or a section that is served at a story's address.

A canonical link alone is none, as true stories name the home page by mistake. So a doubtful page
is compared with the pages that it may be a copy of.
"""

import re
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from crawlsuite.articles.addresses import led_astray, name_in, story_key
from crawlsuite.articles.reading.outcome import Reading
from crawlsuite.extract.urls import belongs_to, home_of

_SAME_TEXT = 0.7  # Not all of it, since a home page varies from one visit to the next.


class Original(NamedTuple):
    url: str  # After any redirect.
    reading: Reading


def possible_originals(url: str, reading: Reading) -> dict[str, str]:
    """The addresses to compare a page with, and what each is. A plain story has none."""
    name = name_in(url)
    if not (name and reading.content) or _fits(name, reading.title or ""):
        return {}
    above = urljoin(home_of(url), urlsplit(url).path.rstrip("/").rpartition("/")[0] + "/")
    places = {
        address: place
        for address in (reading.canonical, home_of(url), above)
        if address and belongs_to(address, url)
        if (place := led_astray(url, address, is_dated=False))
    }
    is_story = reading.is_declared_story or (reading.date and reading.canonical)
    return {} if is_story and reading.canonical not in places else places


def is_copy(url: str, reading: Reading, original: Original) -> bool:
    """A section may in turn show a story. It then redirects to it, or names it as canonical."""
    other = original.reading
    if story_key(url) in (story_key(original.url), story_key(other.canonical or original.url)):
        return False
    ours, theirs = (set((one.content or "").splitlines()) for one in (reading, other))
    shared, whole = (sum(map(len, lines)) for lines in (ours & theirs, ours | theirs))
    return reading.title == other.title and shared >= _SAME_TEXT * whole


def _fits(name: str, title: str) -> bool:
    """Whether the title has most of the words in an address's name."""
    words = re.findall(r"[^\W\d_]{3,}", name)
    return 2 * sum(word[:5] in title.lower() for word in words) > len(words)

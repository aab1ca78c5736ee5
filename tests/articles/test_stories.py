from datetime import UTC, datetime

import pytest

from crawlsuite.articles.addresses import HOME, SECTION, WALL, led_astray
from crawlsuite.articles.feeds import Entry, is_feed, read_feed
from crawlsuite.articles.versions import better_of
from crawlsuite.demo.news import paragraphs
from crawlsuite.items import Article

SITE = "https://news.example"
STORY = "/world/harbour-bridge-reopens"


@pytest.mark.parametrize(
    ("asked", "landed", "place"),
    [
        *((STORY, home, HOME) for home in ("/", "/en/", "/?notfound=1", "/de-at/index.html")),
        (STORY, "https://new-owner.example/", HOME),
        *((STORY, section, SECTION) for section in ("/world/", "/news/", "/category/politics")),
        ("/story/1", "/latest", SECTION),
        (STORY, f"/subscribe?from={STORY}", WALL),
        (STORY, "https://login.news.example/start", WALL),
        (STORY, f"{STORY}/", None),
        (f"{STORY}/amp", STORY, None),
        (STORY, "/2026/bridge-open-at-last", None),
        (STORY, "/?p=1234", None),
        ("/story/1", "/articles/1", None),
        ("/?p=12", "/harbour", None),
        ("/docs", "/docs/intro", None),
        ("https://sho.rt/x7", "/", None),
        (STORY, "/news/why-we-subscribe-to-things", None),
    ],
)
def test_where_a_redirect_has_led(asked, landed, place):
    asked, landed = (url if "://" in url.split("?")[0] else SITE + url for url in (asked, landed))
    assert led_astray(asked, landed, is_dated=True) == place


def text(*parts, **fields):
    return Article(SITE, content="\n\n".join(parts), method="fetch", **fields)


WHOLE = paragraphs("/one")


@pytest.mark.parametrize(
    "worse",
    [
        text(*WHOLE[:4]),
        text(*WHOLE[2:], "Read on in our app."),
        text("This item has been withdrawn for legal reasons."),
        text(*WHOLE, *WHOLE, is_teaser=True),
        Article(SITE, description="About it", method="meta"),
    ],
)
def test_a_good_text_is_kept(worse):
    assert better_of(worse, text(*WHOLE)) == better_of(text(*WHOLE), worse) == text(*WHOLE)


def test_a_correction_replaces_it():
    corrected = text("Updated.", *WHOLE[:-1], WHOLE[-1][:-40])
    assert better_of(corrected, text(*WHOLE)) is corrected


def test_an_atom_feed_with_relative_links():
    body = b"""<?xml version="1.0"?><!-- <html> --><feed xmlns="http://www.w3.org/2005/Atom">
    <entry><title>One</title><link href="/1"/><updated>2026-03-01T10:00:00+02:00</updated></entry>
    <entry><link href="javascript:go()"/></entry></feed>"""
    assert is_feed(body)
    assert not is_feed(b"<!doctype html><html><feed>")
    feed = read_feed(body, f"{SITE}/atom")
    assert feed.stories == [Entry(f"{SITE}/1", "2026-03-01T08:00:00+00:00", "One")]
    assert read_feed(body[:-30], SITE).is_cut_short


@pytest.mark.parametrize(
    ("date", "is_old"), [("2026-02-28", True), ("2026-03-01", False), (None, False), ("?", False)]
)
def test_only_an_entry_known_to_be_older_is_left(date, is_old):
    assert Entry(SITE, date).is_before(datetime(2026, 3, 1, 12, tzinfo=UTC)) == is_old

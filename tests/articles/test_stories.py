import gzip
import json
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
        text("Our licence for this piece has run out, and so we have taken it down. " * 9),
        text(*WHOLE, *WHOLE, is_teaser=True),
        Article(SITE, description="About it", method="meta"),
    ],
)
def test_a_good_text_is_kept(worse):
    assert better_of(worse, text(*WHOLE)) == better_of(text(*WHOLE), worse) == text(*WHOLE)


def test_a_story_is_not_given_up_for_an_undated_page_of_other_words():
    story = text(*WHOLE, title="Harbour notes", date="2026-03-01")
    other = "All the news of the valley, with sport and weather. " * 99
    assert better_of(text(other, title="The Daily"), story) == story
    assert better_of(text(other, title="The Daily"), text(*WHOLE)) == text(*WHOLE)
    assert better_of(text(other, title="The Daily"), text("Back soon.")).content == other
    assert better_of(text(other, title="Rewritten", date="2026-03-02"), story) != story


def test_a_correction_replaces_it():
    corrected = text("Updated.", *WHOLE[:-1], WHOLE[-1][:-40])
    assert better_of(corrected, text(*WHOLE)) is corrected


def test_an_atom_feed_with_relative_links():
    body = b"""<?xml version="1.0"?><!-- <html> --><feed xmlns="http://www.w3.org/2005/Atom">
    <entry><title>One</title><link href="/1"/>
    <published>2026-03-01T10:00:00+02:00</published></entry>
    <entry><link href="javascript:go()"/></entry></feed>"""
    assert is_feed(body)
    assert not is_feed(b"<!doctype html><html><feed>")
    assert not is_feed(b"A feed looks like this: " + body)
    feed, when = read_feed(body, f"{SITE}/atom"), "2026-03-01T08:00:00+00:00"
    assert feed.stories == [Entry(f"{SITE}/1", when, "One", published=when)]
    assert read_feed(body[:-30], SITE).is_cut_short


@pytest.mark.parametrize(
    ("date", "is_old"),
    [
        ("2026-02", True),
        ("2026-03", False),
        ("2025", True),
        ("2026-02-28", True),
        ("2026-03-01", False),
        (None, False),
        ("?", False),
    ],
)
def test_only_an_entry_known_to_be_older_is_left(date, is_old):
    assert Entry(SITE, date).is_before(datetime(2026, 3, 1, 12, tzinfo=UTC)) == is_old


RSS = """<?xml version="1.0"?><rss version="2.0"><channel><item><title>Café &amp; bar</title>
<link>/1?a=1&copy=2&amp;region=3</link>
<pubDate>1 Mar 2026 08:00 GMT</pubDate></item></channel></rss>"""


@pytest.mark.parametrize(
    "body",
    [
        RSS.encode(),
        RSS.encode("utf-16"),
        RSS.replace("?>", ' encoding="iso-8859-1"?>').encode("latin-1"),
        gzip.compress(RSS.encode()),
        f"<br /><b>Warning</b>: no such key in feed.php<br />{RSS}".encode(),
    ],
    ids=range(5),
)
def test_a_feed_as_servers_send_it(body):
    assert is_feed(body)
    when = "2026-03-01T08:00:00+00:00"
    story = Entry(f"{SITE}/1?a=1&copy=2&region=3", when, "Café & bar", when)
    assert read_feed(body, SITE).stories == [story]


def test_an_entry_gives_a_plain_title_and_no_update_as_its_date():
    body = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/1"/>
    <title type="html">A &amp;amp; &lt;b&gt;B&lt;/b&gt;</title>
    <updated>2026-03-01T08:00:00Z</updated></entry></feed>"""
    assert read_feed(body, SITE).stories == [
        Entry(f"{SITE}/1", "2026-03-01T08:00:00+00:00", "A & B")
    ]


def test_a_page_is_no_feed_wherever_its_opening_is_cut():
    head = b'<meta name="author" content="Ann">' * 200
    assert not any(is_feed(b"<html>" + b" " * shift + head) for shift in range(40))


def test_a_json_feed():
    items = [
        {"id": "1", "url": "/1", "title": "A & B", "date_published": "2026-03-01T10:00:00+02:00"},
        {"id": f"{SITE}/2", "date_modified": "2026-03-01T08:00:00Z", "title": 2},
        {"id": 3, "external_url": "https://other.example/3", "date_published": "soon"},
        {"id": "4", "content_text": "A note with no page."},
        {"id": "5", "url": "javascript:go()"},
        None,
    ]
    text = json.dumps({"items": items, "version": "https://jsonfeed.org/version/1.1"})
    body, when = text.replace("/", r"\/").encode("utf-8-sig"), "2026-03-01T08:00:00+00:00"
    assert is_feed(body)
    assert not is_feed(b'{"version": "1.1", "items": []}')
    assert not is_feed(b"<p>A feed looks like this: " + body)
    assert read_feed(body, f"{SITE}/feed.json").stories == [
        Entry(f"{SITE}/1", when, "A & B", when),
        Entry(f"{SITE}/2", when),
        Entry("https://other.example/3"),
    ]
    assert read_feed(body[:-1], SITE).is_cut_short

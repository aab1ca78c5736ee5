import pytest

from crawlsuite.articles.reading.outcome import Reading
from crawlsuite.articles.reading.page import read_page

PAID = '<script type="application/ld+json">{"@type":"Article","isAccessibleForFree":%s}</script>'
WALL = "<div><p>Subscribe to continue reading.</p><p>Already a subscriber? Log in.</p></div>"


def story(count: int, first: int = 0) -> str:
    return "".join(
        f"<p>On day {n} the growers of the valley brought their pears to the old press, which had "
        "been mended over the winter, and the juice was shared out by weight among the farms.</p>"
        for n in range(first, first + count)
    )


def read(body: str, head: str = "") -> Reading:
    html = f"<html><head>{head}</head><body><article><h1>Pears</h1>{body}</article></body></html>"
    return read_page(html.encode(), "text/html", "https://news.test/farms/pears?from=feed")


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (story(2) + WALL, ""),
        (story(12) + WALL, ""),
        (story(12) + "<h2>This post is for paid subscribers</h2>", ""),
        (story(3) + "<div>La suite est réservée aux abonnés.</div>", ""),
        (story(2) + '<div class="paywall"><a href="/join">Become a member</a></div>', ""),
        (story(2), PAID % "false"),
        (
            story(3)
            + "<p>Already a subscriber? Sign in here, or get a year for the price of a month.</p>",
            "",
        ),
        (story(12) + story(1, 12).replace("farms.", "…"), PAID % '"False"'),
        (story(12), PAID % 'false,"wordCount":2000'),
    ],
    ids=range(9),
)
def test_a_story_that_stops_at_a_wall_is_a_teaser(body: str, head: str) -> None:
    reading = read(body, head)
    assert reading.content
    assert reading.is_teaser


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (story(2), ""),
        (story(2), PAID % "true"),
        (story(3) + "<p>Subscribe to our newsletter to read more stories like this.</p>", ""),
        (story(3) + "<p>The sign said “subscribe to continue reading”, so she left.</p>", ""),
        (story(3) + f"<div hidden>{WALL}</div>", ""),
        (story(12), PAID % "false"),
        (story(2), PAID % 'false,"wordCount":66'),
        (story(2) + WALL + story(10, 2), PAID % "false"),
        (story(2) + f'<div class="paywall">{story(10, 2)}</div>' + WALL, PAID % "false"),
    ],
    ids=range(9),
)
def test_a_whole_story_is_no_teaser(body: str, head: str) -> None:
    reading = read(body, head)
    assert reading.content
    assert not reading.is_teaser


@pytest.mark.parametrize(
    ("head", "canonical"),
    [
        ('<link rel="canonical" href="pears#top">', "https://news.test/farms/pears"),
        ('<base href="/en/"><link rel="Canonical" href="pears">', "https://news.test/en/pears"),
        ('<link rel="canonical" href="/a"><link rel="canonical" href="/b">', None),
        ('<link rel="canonical" href="javascript:void(0)">', None),
        ("", None),
    ],
)
def test_the_canonical_address(head: str, canonical: str | None) -> None:
    assert read(story(3), head).canonical == canonical


@pytest.mark.parametrize(
    ("opening", "problem"),
    [
        ("The page you are looking for does not exist. Here is the latest.", "an error page"),
        ("This status means that a server has nothing at an address.", None),
    ],
)
def test_other_stories_do_not_make_an_error_page_an_article(opening, problem):
    assert read(f"<p>{opening}</p>{story(12)}", "<title>404 Not Found</title>").problem == problem

from pathlib import Path
from statistics import fmean

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.body import article_body
from crawlsuite.articles.reading.page import read_page
from scripts.benchmarks.article_scores import page_f1

PAGES = Path(__file__).parents[2] / "fixtures" / "articles"
# A little under what the shipped model scores. Raise a floor when a change raises the score.
FLOORS = {
    "story": 0.99,
    "forum": 0.97,
    "documentation": 0.92,
    "service": 0.9,
    "listing": 0.86,
    "product": 0.9,
}

STORY = [
    "The library will open on Sundays from May, after a trial that drew four hundred visitors.",
    "Two more assistants are to be hired, and the reading room will get new lamps and desks.",
    "The cost is to be met by letting the top floor, which has stood empty for three years.",
]
REQUESTS = [
    [
        "We and our partners use cookies to measure visits and to show you advertising.",
        "You can change your preferences or withdraw your consent whenever you like, on any page.",
    ],
    ["Wir verwenden Cookies, um Inhalte und Anzeigen für Sie auszuwählen und Zugriffe zu zählen."],
]


def content(html):
    return read_page(html.encode(), "text/html; charset=utf-8", "https://site.example/a").content


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.mark.parametrize(("kind", "floor"), FLOORS.items())
def test_page_f1_does_not_drop(kind, floor):
    scores = [
        page_f1(page.with_suffix(".txt").read_text("utf-8"), content(page.read_text("utf-8")) or "")
        for page in PAGES.glob(f"{kind}-*.html")
    ]
    assert fmean(scores) >= floor


def test_page_f1_compares_bags_of_lower_case_words():
    assert page_f1("a b b c", "B a x") == pytest.approx(4 / 7)


@pytest.mark.parametrize("request_", REQUESTS)
@pytest.mark.parametrize(
    "shape",
    [
        "<article><h1>Sunday opening</h1>{0}{1}</article>",
        "<div>{0}</div><div><h1>Sunday opening</h1>{1}</div>",
        "<main>{0}</main><aside><h1>Sunday opening</h1>{1}</aside>",
    ],
)
def test_a_consent_request_before_a_story_is_left_out(shape, request_):
    html = "<title>Sunday opening</title>" + shape.format(paragraphs(request_), paragraphs(STORY))
    assert article_body(LexborHTMLParser(html), "").text == "\n\n".join(STORY)


def test_a_consent_request_alone_is_no_text():
    assert content(paragraphs(REQUESTS[0])) is None


def test_a_story_about_consent_keeps_its_opening():
    opening = "The regulator fined a retailer on Monday for setting cookies without consent."
    html = paragraphs([*REQUESTS[0], opening, *STORY])
    assert content(html) == "\n\n".join([opening, *STORY])


def test_a_cookie_policy_keeps_its_opening():
    texts = [REQUESTS[0][0], *STORY]
    assert content(f"<title>Cookie policy</title>{paragraphs(texts)}") == "\n\n".join(texts)


def test_text_for_visitors_without_scripts_is_left_out_beside_a_story():
    plea = paragraphs(
        ["Some of the charts on this page cannot be drawn in the present browser."] * 2
    )
    html = f"<article>{paragraphs(STORY)}<noscript>{plea}</noscript></article>"
    assert content(html) == "\n\n".join(STORY)


def test_a_post_that_is_quoted_in_a_reply_is_read_once():
    html = (PAGES / "forum-board.html").read_text("utf-8")
    quoted = (PAGES / "forum-board.txt").read_text("utf-8").splitlines()[0]
    assert content(html.replace("<p>Your", f"<p>{quoted}</p><p>Your")).count(quoted) == 1

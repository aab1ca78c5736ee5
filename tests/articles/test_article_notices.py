import pytest

from crawlsuite.articles.reading.page import read_markdown, read_page


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Database Error", "Error establishing a database connection"),
        ("Request Rejected", "The requested URL was rejected. Ask your administrator."),
        ("Making sure you're not a bot!", "You are seeing this because the site is protected."),
        ("Slow down", "You've made too many requests recently. Please wait and try again."),
        ("Unavailable", "Our website is currently unavailable in most European countries."),
    ],
)
def test_outages_limits_and_bot_checks_are_no_articles(heading, text):
    html = f"<main><h1>{heading}</h1><p>{text}</p></main>"
    assert read_page(html.encode(), "text/html", "http://a.test/").content is None
    assert read_markdown(f"# {heading}\n\n{text}").content is None

import json

import pytest

from crawlsuite.articles import Reading
from crawlsuite.articles.soft_404s import possible_originals
from crawlsuite.demo.news import paragraphs
from tests.fetching.harness import Site, html, redirect

HOME = "https://news.example/"
STORY = f"{HOME}world/harbour-bridge-reopens"
CANONICAL = '<link rel="canonical" href="{}">'


@pytest.mark.parametrize(
    ("url", "said", "paths"),
    [
        (STORY, {}, ["", "world/"]),
        (STORY, {"title": "Harbour Daily", "date": "2026-03-01", "author": "Al"}, ["", "world/"]),
        (STORY, {"canonical": f"{HOME}latest", "date": "2026-03-01"}, ["latest", "", "world/"]),
        (STORY, {"canonical": "https://other.example/"}, ["", "world/"]),
        (f"{HOME}?p=12", {}, [""]),
        (STORY, {"title": "The bridge has reopened"}, []),
        (f"{STORY}/amp", {"title": "The bridge has reopened"}, []),
        (STORY, {"is_declared_story": True}, []),
        (STORY, {"is_declared_story": True, "canonical": HOME}, ["", "world/"]),
        (STORY, {"date": "2026-03-01", "canonical": STORY}, []),
        *((HOME + path, {}, []) for path in ("", "en/index.html", "blog/", "blog/page/1")),
    ],
)
def test_only_a_doubtful_page_costs_further_requests(url, said, paths):
    reading = Reading(**{"title": "The Daily", "content": "Some text."} | said)
    assert list(possible_originals(url, reading)) == [HOME + path for path in paths]


def page(title, seed, head=""):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs(seed))
    return f"<head><title>{title}</title>{head}</head><main><h1>{title}</h1>{text}</main>"


def errors(work, site, paths):
    address = work.serve(site)
    work.run("crawl", "articles", urls=json.dumps([address + path for path in paths]))
    rows = work.sql("SELECT url, error, content FROM articles")
    assert all(bool(error) != bool(content) for _, error, content in rows)
    return {url.removeprefix(address): error for url, error, _ in rows}


def test_a_home_page_or_section_is_not_the_story_but_a_wrong_canonical_link_loses_none(work):
    home, section = page("The Daily", "home"), page("Abroad", "abroad")
    latest = page("Just in", "latest", '<meta property="og:url" content="/latest">')
    as_home, as_section = "it shows the site's home page", "it shows a section's page"
    served = {
        "/": (home, None),
        "/story/1": (home.replace("</main>", "<p>Now 7 degrees, with fog.</p></main>"), as_home),
        "/ferry-runs-aground": (home, as_home),
        "/world/bridge-is-closed": (section, as_section),
        "/story/2": (latest, as_section),
        "/story/3": (page("Tides", "tides", CANONICAL.format("/")), None),
        "/story/4": (page("The Daily", "piers", CANONICAL.format("/")), None),
        "/docs/v2": (page("Welcome", "docs"), None),
        "/comic/300": (page("Gulls", "gulls"), None),
        "/down/5": (page("Beacons", "beacons", CANONICAL.format("/down/")), None),
    }
    site = Site(
        {path: text for path, (text, _) in served.items()}
        | {"/world/": section, "/latest": latest, "/docs/": redirect("/docs/v2")}
        | {"/comic/": page("Gulls", "gulls", CANONICAL.format("/comic/300"))}
        | {"/down/": lambda _: html("", 500)}
    )
    assert errors(work, site, served) == {path: error for path, (_, error) in served.items()}
    assert site.paths.count("/") == 2  # Once as a link, and once to compare the others with.


def test_a_story_that_the_home_page_shows_too_is_still_a_story(work):
    story = page("Tides", "tides").replace("main>", "article>")
    assert errors(work, Site({"/": story, "/1": story}), ["/1"]) == {"/1": None}


def test_an_application_that_renders_its_home_page_for_a_lost_story(work):
    def shell(markup):
        return f'<div id="root"></div><script>root.innerHTML = {json.dumps(markup)}</script>'

    home = shell(page("The Daily", "home"))
    site = Site({"/": home, "/1": home, "/2": shell(page("Tides", "tides"))})
    assert errors(work, site, ["/1", "/2"]) == {"/1": "it shows the site's home page", "/2": None}

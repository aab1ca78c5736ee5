import random
from pathlib import Path

from crawlsuite.directory.source import Place
from crawlsuite.directory.sources.superlawyers import SuperLawyers
from crawlsuite.items import Attorney

HTML = (Path(__file__).parents[2] / "fixtures/directory/listing.html").read_text()
URL = "https://directory.example/tax/ohio/dayton/?page=2"
read_listing = SuperLawyers().read_listing


def test_cards_are_people_in_page_order():
    cards = read_listing(HTML, URL).cards
    assert [(card.uuid[0], card.tier, card.sponsored) for card in cards] == [
        ("a", "top_spot", True),
        ("b", "poap", False),
        ("c", "basic", False),
    ]


def test_counts_come_from_the_script_or_else_the_pager():
    page = read_listing(HTML, URL)
    assert (page.page_count, page.total, page.has_next) == (7, 160, True)
    page = read_listing(HTML.replace("page_results_updated", "other"), URL)
    assert (page.page_count, page.total) == (6, None)
    assert read_listing("<p>Closed</p>", URL).page_count is None


def test_a_sponsored_card_gives_no_city():
    uuid = "aaaaaaaa-0000-4000-8000-000000000001"
    assert read_listing(HTML, URL).cards[0].attorney() == Attorney(
        uuid,
        name="Ada Reed",
        firm_name="Reed & Co",
        description="Plain advice.",
        phone="330-555-0101",
        firm_website_url="https://reed.example/",
        profile_url=f"https://directory.example/ohio/akron/lawyer/ada/{uuid.upper()}.html",
    )


def test_json_ld_adds_to_a_card_and_may_be_broken():
    bo = read_listing(HTML, URL).cards[1].attorney()
    assert (bo.education, bo.street, bo.country) == (["Lakeside Law"], "4 Mill St", "US")
    assert (bo.selection_type, bo.geo_coordinates) == ("Rising Stars", "39.7,-84.2")
    bo = read_listing(HTML.replace("[{", "[{{"), URL).cards[1].attorney()
    assert (bo.name, bo.street) == ("Bo Lund", None)


def test_a_basic_card_takes_nothing_from_below_it():
    cy = read_listing(HTML, URL).cards[2].attorney()
    assert (cy.firm_name, cy.city, cy.state, cy.phone) == ("Park Law", "Xenia", "OH", None)
    assert cy.selection_type == "Super Lawyers"


def test_the_city_that_a_card_serves_is_not_its_office():
    for line, city in [("Serving Dayton, OH (Xenia, OH)", "Xenia"), ("Serving Dayton, OH", None)]:
        assert read_listing(HTML.replace("Xenia, OH", line), URL).cards[2].attorney().city == city


def test_a_page_cut_anywhere_gives_only_its_own_people():
    uuids = [card.uuid for card in read_listing(HTML, URL).cards]
    for cut in random.Random(1).sample(range(len(HTML)), 300):
        found = [card.attorney().uuid for card in read_listing(HTML[:cut], URL).cards]
        assert found == uuids[: len(found)]


def test_indexes():
    paths = [
        "/tax/ohio/dayton/",
        "https://a.example/wills/ohio/dayton/",
        "/search/ohio/dayton/",
        "/ohio/ohio/dayton/",
        "/dui/ohio/akron/",
        "/ohio/akron/",
    ]
    html = "".join(f'<a href="{path}">Label</a>' for path in paths)
    site, dayton = SuperLawyers(), Place("dayton", "ohio", "OH")
    assert site.read_areas(html, dayton) == {"tax": "Label", "wills": "Label"}
    assert site.read_cities(html, dayton) == ["akron"]

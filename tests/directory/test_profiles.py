import re
from pathlib import Path

from crawlsuite.demo.directory.listing import Listing, render
from crawlsuite.demo.directory.pages import json_ld
from crawlsuite.demo.directory.people import person
from crawlsuite.demo.directory.profile import profile
from crawlsuite.directory.sources.superlawyers import SuperLawyers
from crawlsuite.items import Attorney

HTML = (Path(__file__).parents[2] / "fixtures/directory/profile.html").read_text()
URL = "https://directory.example/ohio/akron/lawyer/ada/1.html"


def read_profile(html, url, uuid, name=None):
    return SuperLawyers().read_profile(html, url, Attorney(uuid, name))


def test_a_full_profile():
    assert read_profile(HTML, f"{URL}?adSubId=7", "1") == Attorney(
        "1",
        name="Ada Reed",
        selection_type="Super Lawyers",
        selection_years="2019 - 2024",
        street="4 Mill St Floor 2",
        city="Akron",
        state="OH",
        zip_code="44308",
        country="US",
        about="First.\n\nSecond.",
        practice_areas=["Tax", "Wills"],
        focus_areas=["Audits"],
        licensed_since="1998",
        languages=["English", "Chinese (Mandarin, Wu)"],
        pro_bono=["Clinic, 2010"],
        publications=["On Trusts"],
        linkedin_url="https://www.linkedin.com/in/ada/",
        profile_url=URL,
        profile_tier="premium",
    )


def test_a_profile_with_only_a_summary_is_basic():
    ada = read_profile(HTML.partition('<div id="about">')[0], URL, "1")
    assert (ada.practice_areas, ada.profile_tier) == (["Tax"], "basic")


def test_another_page_is_no_profile():
    assert read_profile("<h1>Not found</h1>", URL, "1") is None


WHO = person("00000000-0000-4000-8000-000000000001")
MODEL = profile(WHO, ["tax", "wills"], page_kb=0)


def redesigned(html):
    return re.sub(r' (id|class)="[^"]*"', "", html)


def test_a_redesigned_profile_is_read_from_its_json_ld():
    more = '"description":"First.\\nSecond.","sameAs":["https://x.com/a"],"knowsAbout"'
    found = read_profile(redesigned(MODEL).replace('"knowsAbout"', more), URL, WHO.uuid)
    assert (found.name, found.firm_name, found.street) == (WHO.name, WHO.firm, WHO.street)
    assert (found.practice_areas, found.education) == (["Tax", "Wills"], [WHO.school])
    assert (found.about, found.twitter_url) == ("First.\n\nSecond.", "https://x.com/a")
    assert (found.selection_type, found.profile_tier) == (WHO.selection, None)
    assert found.focus_areas == []  # A heading that is left may now stand over something else.


def test_json_ld_stands_in_for_a_single_section():
    found = read_profile(MODEL.replace("Practice areas", "Fields"), URL, WHO.uuid)
    assert (found.practice_areas, found.licensed_since) == (["Tax", "Wills"], str(WHO.licensed))


def test_json_ld_of_somebody_else_is_no_profile():
    namesake = "00000000-0000-4000-8000-000000000002"
    assert read_profile(redesigned(MODEL), URL, namesake, WHO.name) is None
    author = json_ld({"@type": "Person", "name": "An Editor"})
    assert read_profile(author, URL, WHO.uuid, WHO.name) is None
    results = render(Listing("tax", 1, 1, 1, [WHO.uuid], []), shows_counts=True, page_kb=0)
    assert read_profile(results, URL, WHO.uuid, WHO.name) is None

from pathlib import Path

from crawlsuite.directory.sources.profiles import read_profile
from crawlsuite.items import Attorney

HTML = (Path(__file__).parents[2] / "fixtures/directory/profile.html").read_text()
URL = "https://directory.example/ohio/akron/lawyer/ada/1.html"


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

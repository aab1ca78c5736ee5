from dataclasses import replace

import pytest

from crawlsuite.directory.merging import corrected, filled, has_moved
from crawlsuite.items import Attorney

PROFILE = Attorney(
    "1",
    name="Ada Reed",
    firm_name="Reed & Co., LLP",
    selection_type="Rising Stars",
    selection_years="2019",
    description="Top rated",
    street="4 Mill St Floor 2",
    city="Akron",
    zip_code="44308",
    geo_coordinates="41,-81",
    phone="330-555-0101",
    email="ada@reed.example",
    firm_website_url="https://reed.example/",
    professional_webpage_url="https://reed.example/ada",
    linkedin_url="https://www.linkedin.com/company/reed/",
    education=["Lakeside Law", "Kent, 1990"],
    honors=["Medal"],
    profile_tier="premium",
)


def test_nothing_of_the_old_firm_goes_along():
    card = Attorney("1", firm_name="Lund PC", city="Akron")
    assert has_moved(PROFILE, card)
    assert corrected(PROFILE, card) == replace(
        card,
        name="Ada Reed",
        selection_type="Rising Stars",
        selection_years="2019",
        description="Top rated",
        education=PROFILE.education,
        honors=["Medal"],
        profile_tier="premium",
    )


def test_a_new_address_is_taken_whole():
    card = Attorney("1", street="9 Elm St", city="Akron")
    ada = corrected(PROFILE, card)
    assert has_moved(PROFILE, card)
    assert ada == replace(PROFILE, street="9 Elm St", zip_code=None, geo_coordinates=None)
    assert corrected(PROFILE, Attorney("1", city="Cleveland")).street is None


@pytest.mark.parametrize(
    "says",
    [
        {},
        {"city": "Akron"},
        {"street": "4 Mill St.", "city": "Akron"},
        {"description": "Call now", "education": ["Lakeside Law"]},
    ],
)
def test_a_card_that_says_less_changes_nothing(says):
    assert corrected(PROFILE, Attorney("1", **says)) == PROFILE
    assert not has_moved(PROFILE, Attorney("1", **says))


def test_another_spelling_is_the_same_firm():
    ada = corrected(PROFILE, Attorney("1", firm_name="REED AND CO L.L.P.", phone="330-555-0199"))
    assert (ada.email, ada.phone) == (PROFILE.email, "330-555-0199")


def test_years_stay_with_their_list():
    ada = corrected(PROFILE, Attorney("1", selection_type="Super Lawyers"))
    assert (ada.selection_type, ada.selection_years) == ("Super Lawyers", "Rising Stars: 2019")


def test_blanks_are_filled_only_from_the_same_firm():
    card = Attorney("1", firm_name="Lund PC")
    assert filled(card, PROFILE).phone is None
    assert filled(card, replace(PROFILE, firm_name="Lund PC")).phone == PROFILE.phone

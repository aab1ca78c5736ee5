import pytest

from crawlsuite.directory.cities import City, nearest, read_city


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("los angeles ca", "Los Angeles, CA"),
        ("Los Angeles, CA 90012, USA", "Los Angeles, CA"),
        ("saint louis mo", "St. Louis, MO"),
        ("new york new york", "New York, NY"),
        ("Los Angeles, Calif.", "Los Angeles, CA"),
        ("Charleston W.Va.", "Charleston, WV"),
        ("NYC", "New York, NY"),
        ("Kansas City, KS", "Kansas City, KS"),
        ("Charleston West Virginia", "Charleston, WV"),
        ("Coeur d'Alene", "Coeur d'Alene, ID"),
        ("Ft. Worth", "Fort Worth, TX"),
        ("mt vernon, N.Y.", "Mount Vernon, NY"),
        ("Seattle Washington", "Seattle, WA"),
    ],
)
def test_labels(text, label):
    assert read_city(text).label == label
    assert read_city(label) == read_city(text)


def test_slugs():
    assert read_city("St. Louis, Missouri").slugs == ("st-louis", "saint-louis")
    capital = City("washington-dc", ("washington", "washington-dc"), "Washington, DC")
    assert read_city("Washington, D.C.") == read_city("washington district of columbia") == capital


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("Portland", "Portland, OR"),
        ("Ojai, Califronia", "California"),
        ("Chicgo", "Chicago, IL"),
        ("West Virginia", "is a state"),
        ("", "city and its state"),
        ("x" * 201, "at most"),
    ],
)
def test_unclear_text_gets_advice(text, hint):
    with pytest.raises(ValueError, match=hint):
        read_city(text)


def test_nearest():
    assert nearest(read_city("Los Angelos, CA"))[0] == "Los Angeles, CA"
    assert nearest(read_city("Ojay, CA"), ["ojai"])[0] == "Ojai, CA"
    assert "Chicago, IL" in nearest(read_city("Chicago, TX"))

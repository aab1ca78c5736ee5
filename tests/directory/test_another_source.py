"""The manual's second directory, run as it is printed."""

import re
from pathlib import Path

import pytest

from crawlsuite.demo.directory import Bar, City

MANUAL = (Path(__file__).parents[2] / "docs/directory.md").read_text()
[EXAMPLE] = re.findall(r"spiders/bar.py`.*?```python\n(.*?)```", MANUAL, re.DOTALL)
BY_TOKEN = """

class TokenBar(ModelBar):
    def read_listing(self, html, url):
        page = Document(html, url)
        next_url = next(iter(page.links(page.select("a.more"))), None)
        return super().read_listing(html, url)._replace(page_count=None, next_url=next_url)


Members.source = TokenBar
"""


@pytest.fixture
def bar(work):
    (work.folder / "spiders").mkdir()
    (work.folder / "spiders/bar.py").write_text(EXAMPLE)
    bar = Bar(scale=0.15)
    bar.address = work.serve(bar)
    return bar


def crawl(work, bar, status=0, city="Los Angeles, CA", **arguments):
    bar.hits.clear()
    words = "crawl", "members", "-O", "out.json", "-s", "RETRY_TIMES=0", "-s", "BROWSERS=0"
    return work.run(*words, status=status, city=city, base_url=bar.address, **arguments)


def assert_everybody_once(work, bar):
    output = [person["profile_url"] for person in work.feed("out.json")]
    for urls in (output, work.column("SELECT profile_url FROM attorneys")):
        assert sorted(int(url.rpartition("/")[2]) for url in urls) == sorted(bar.people)


def test_it_gets_the_planner_dedup_storage_and_account(work, bar):
    assert re.search(r"Skipped [1-9]\d* of", crawl(work, bar))
    assert_everybody_once(work, bar)
    assert max(bar.hits.values()) == 1
    assert work.last_run()["items"] == {"new": len(bar.people)}
    assert "has no city Pasadena" in crawl(work, bar, city="Pasadena, CA", status=2)


@pytest.mark.parametrize("has_tokens", [False, True])
def test_it_resumes(work, bar, has_tokens):
    area = max(bar.areas, key=lambda slug: len(bar.areas[slug]))
    bar.has_tokens, third = has_tokens, "start=40"
    if has_tokens:
        (work.folder / "spiders/bar.py").write_text(EXAMPLE + BY_TOKEN)
        third = f"after={bar.areas[area][39]:x}"
    page = f"/CA/los-angeles?field={area}&{third}"
    bar.faults[page] = 500
    assert page in crawl(work, bar, coverage="complete", status=1)
    bar.faults.clear()
    crawl(work, bar, coverage="complete")
    assert page in bar.hits
    assert all(f"field={area}&" in path for path in bar.hits.keys() - {"/robots.txt"})
    assert_everybody_once(work, bar)


def test_its_profiles_are_read_from_json_ld(work, bar):
    area = min(bar.areas, key=lambda slug: len(bar.areas[slug]))
    crawl(work, bar, practice_areas=area, profiles=1)
    people = work.feed("out.json")
    assert len(people) == len(bar.areas[area])
    assert all(one["phone"] and one["street"] and one["email"][:6] == "member" for one in people)


def test_it_says_nothing_of_another_directorys_people(work, bar):
    city = City(scale=0.02)
    work.run("crawl", "los_angeles", base_url=work.serve(city))
    bar.areas = {"tax": [1000, 1001]}
    crawl(work, bar)
    bar.areas["tax"].pop()
    crawl(work, bar)
    assert work.last_run()["items"] == {"unchanged": 1, "gone": 1}
    assert len(work.sql("SELECT 1 FROM attorneys")) == len(city.people) + 2

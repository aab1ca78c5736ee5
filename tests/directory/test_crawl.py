import signal
from collections import Counter

import pytest
from aiohttp import web

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.directory import City
from tests.conftest import PATIENTLY, Gate

QUICKLY = ("-s", "RETRY_TIMES=0")


@pytest.fixture
def city(work):
    city = City(scale=0.25)
    city.address = work.serve(city)
    return city


def crawl(work, city, *words, status=0, **arguments):
    city.hits.clear()
    words = ("crawl", "los_angeles", "-O", "feed.json", *QUICKLY, *words)
    return work.run(*words, status=status, base_url=city.address, **arguments)


def assert_everybody_once(work, city):
    assert Counter(person["uuid"] for person in work.feed("feed.json")) == Counter(city.people)
    assert set(work.column("SELECT uuid FROM attorneys")) == city.people


def listing_hits(city):
    return Counter({p: n for p, n in city.hits.items() if p.split("/")[1] in city.areas})


@pytest.mark.parametrize("coverage", ["verified", "complete"])
def test_everybody_is_found(work, city, coverage):
    output = crawl(work, city, coverage=coverage)
    assert_everybody_once(work, city)
    assert max(city.hits.values()) == 1
    skipped = city.pages - listing_hits(city).total()
    assert (skipped > 0) == (coverage == "verified")
    assert (f"Skipped {skipped} of {city.pages}" if skipped else "None of the") in output
    assert work.last_run()["items"]["new"] == len(city.people)
    area = next(iter(city.areas))
    seen = "SELECT uuid FROM crawlsuite_sightings WHERE city = 'Los Angeles, CA' AND area = ?"
    assert set(work.column(seen, area)) >= set(city.areas[area][:25])


def test_stopping_an_area_saves_real_requests(work, city):
    output = crawl(work, city, "-s", "LISTING_CONCURRENT=4", coverage="fast")
    assert f"Skipped {city.pages - listing_hits(city).total()} of" in output


@pytest.mark.parametrize("past_the_end", ["404", "empty", "first"])
def test_a_site_with_no_counts_is_paged_in_turn(work, city, past_the_end):
    city.shows_counts, city.past_the_end = False, past_the_end
    crawl(work, city)
    assert_everybody_once(work, city)


def test_profiles_are_fetched_once_and_never_impoverished(work, city):
    area = min(city.areas, key=lambda slug: len(city.areas[slug]))
    crawl(work, city, practice_areas=area.replace("-", " ").title(), profiles=1)
    rich = work.sql("SELECT uuid, profile_tier, education, about, street FROM attorneys ORDER BY 1")
    assert max(city.hits.values()) == 1
    assert all(person["profile_tier"] for person in work.feed("feed.json"))
    assert len(work.feed("feed.json")) == len(rich) >= len(city.areas[area])
    crawl(work, city, practice_areas=area)
    assert (
        work.sql("SELECT uuid, profile_tier, education, about, street FROM attorneys ORDER BY 1")
        == rich
    )
    assert work.last_run()["items"] == {"unchanged": len(rich)}


def test_a_missing_page_is_named_and_is_all_that_the_next_run_fetches(work, city):
    broadest = max(city.areas, key=lambda slug: len(city.areas[slug]))
    page = f"/{broadest}/california/los-angeles/?page=2"
    city.faults[page] = 500
    assert page in crawl(work, city, coverage="complete", status=1)
    assert city.hits[page] == 2  # The second time from the browser.
    city.faults.clear()
    crawl(work, city, coverage="complete")
    assert listing_hits(city) == {page: 1}
    assert_everybody_once(work, city)
    crawl(work, city, coverage="complete")
    assert listing_hits(city).total() == city.pages


def test_a_dead_page_does_not_keep_a_city_resuming_for_ever(work, city):
    city.faults[f"/{list(city.areas)[-1]}/california/los-angeles/"] = 404
    seen_at = "SELECT max(scraped_at) FROM attorneys"
    crawl(work, city, coverage="complete", status=1)
    for starts_afresh in (False, True):
        work.sql("UPDATE crawlsuite_checkpoints SET saved_at = datetime(saved_at, '-6 days')")
        work.sql("UPDATE attorneys SET scraped_at = '2020-01-01 00:00:00'")
        crawl(work, city, coverage="complete", status=1)
        assert (len(listing_hits(city)) > 1) is starts_afresh
        assert (work.column(seen_at) > ["2021"]) is starts_afresh


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_crawl_continues(work, stop):
    city = City(scale=0.25)
    city.address = work.serve(gate := Gate(city, lambda: city.hits.total() > 70))
    slowly = ("-s", "LISTING_CONCURRENT=4", *PATIENTLY)
    process = work.start("crawl", "los_angeles", *slowly, base_url=city.address)
    saved = "SELECT 1 FROM crawlsuite_checkpoints WHERE key LIKE 'page %'"
    work.wait_for(lambda: gate.is_holding and len(work.sql(saved)) >= len(listing_hits(city)))
    process.send_signal(stop)
    if stop == signal.SIGINT:
        work.wait_until_stopping()
        gate.is_open = True
    process.wait()
    before, gate.is_open = listing_hits(city), True
    crawl(work, city)
    assert not before & listing_hits(city)
    assert_everybody_once(work, city)


@pytest.mark.parametrize("reusable", [True, False])
def test_challenged_pages_are_mopped_up(work, reusable):
    city = City(scale=0.1)
    city.address = work.serve(Challenge(city, share=0.3, reusable=reusable))
    crawl(work, city)
    assert_everybody_once(work, city)


def test_a_redesign_is_no_empty_city(work, city):
    city.rewrite = lambda html: html.replace("serp-container", "tile")
    assert "the page lists nobody" in crawl(work, city, "-s", "BROWSERS=0", status=1)


def test_max_results(work, city):
    crawl(work, city, max_results=40)
    assert len(work.feed("feed.json")) == len(work.column("SELECT uuid FROM attorneys")) == 40
    assert listing_hits(city).total() < 8


def test_unknown_cities_and_areas_get_suggestions(work, city):
    typo = work.run("crawl", "attorneys", status=2, city="los angelos ca", base_url=city.address)
    assert "Nearest: Los Angeles, CA" in typo
    area = next(iter(city.areas))
    (work.folder / "feed.json").write_text('["earlier"]')
    assert f"Nearest: {area}" in crawl(work, city, practice_areas=area[:-1] + "x", status=2)
    assert work.feed("feed.json") == ["earlier"]
    assert set(city.areas) <= set(crawl(work, city, practice_areas="list").split())


def test_a_redirect_to_another_person_or_area_is_a_missing_page(work):
    city = City(scale=0.1)
    area, other = sorted(city.areas, key=lambda slug: len(city.areas[slug]))[:2]
    detours = {city.areas[area][0]: city.areas[area][1], f"/{other}/": f"/{area}/"}

    async def site(request):
        for asked, shown in detours.items():
            if asked in request.path:
                raise web.HTTPFound(request.path.replace(asked, shown))
        return await city(request)

    city.address = work.serve(site)
    output = crawl(
        work, city, "-s", "BROWSERS=0", practice_areas=f"{area},{other}", profiles=1, status=1
    )
    assert "not their profile" in output
    assert "another listing" in output


def test_a_profile_that_is_gone_does_not_hold_the_city_back(work, city):
    area = min(city.areas, key=lambda slug: len(city.areas[slug]))
    crawl(work, city, practice_areas=area, profiles=1)
    city.faults[next(path for path in city.hits if city.areas[area][0] in path)] = 404
    for _ in range(2):
        assert "404" in crawl(work, city, practice_areas=area, profiles=1, status=1)
        assert listing_hits(city)

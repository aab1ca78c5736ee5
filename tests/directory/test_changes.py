"""A city that is crawled again: who is new, who has moved, and who has left."""

import re
from pathlib import Path

import pytest
from aiohttp import web

from crawlsuite.demo.directory import City
from crawlsuite.demo.directory.people import person

LONG_AGO = "2020-01-01 00:00:00"


def uuids(first, count):
    return [f"{n:08x}-0000-4000-8000-000000000000" for n in range(first, first + count)]


# Those whose UUID starts low pay for their card, and are on sponsored ones too.
PAYING, FAMILY, TAX = uuids(1, 10), uuids(0xA0000000, 290), uuids(0xB0000000, 20)
[NEWCOMER] = uuids(0xC0000000, 1)
SKIPPED = 30  # A place in `divorce` that its sample leaves out.


@pytest.fixture
def city(work):
    city = City(scale=0.01)
    city.areas = {"family": PAYING + FAMILY, "divorce": PAYING + FAMILY[:190], "tax": list(TAX)}

    async def site(request):
        """Pasadena has the same listings."""
        if "/pasadena/" not in request.path:
            return await city(request)
        page = await city(request.clone(rel_url=request.path_qs.replace("pasadena", "los-angeles")))
        text = page.text.replace("los-angeles", "pasadena")
        return web.Response(text=text, status=page.status, content_type="text/html")

    city.address = work.serve(site)
    return city


def crawl(work, site, status=0, city="Los Angeles, CA", **arguments):
    site.hits.clear()
    words = "crawl", "attorneys", "-s", "RETRY_TIMES=0", "-s", "BROWSERS=0"
    return work.run(*words, status=status, city=city, base_url=site.address, **arguments)


def crawl_long_ago(work, site, **arguments):
    crawl(work, site, **arguments)
    work.sql("UPDATE attorneys SET scraped_at = ?", LONG_AGO)
    work.sql("UPDATE crawlsuite_presence SET first_seen_at = ?, last_seen_at = ?", *[LONG_AGO] * 2)


def export(work, *filters):
    work.run("export", "attorneys", "-o", "people.json", *filters)
    return work.feed("people.json")


def changes(work, *filters):
    return [(row["change"], row["uuid"]) for row in export(work, "--since=1d", *filters)]


def unlisted(work):
    return work.column("SELECT uuid FROM crawlsuite_presence WHERE unlisted_at IS NOT NULL")


def leave(city, *people):
    city.areas = {slug: [u for u in all_ if u not in people] for slug, all_ in city.areas.items()}


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_new_moved_and_no_longer_listed(work, city, database, request):
    if database == "postgres":
        request.getfixturevalue("postgres")
    crawl_long_ago(work, city)
    mover, leaver = person(TAX[0]), TAX[1]
    leave(city, leaver)
    city.areas["tax"].append(NEWCOMER)
    city.rewrite = lambda html: html.replace(mover.street, "1 New Road")
    crawl(work, city)
    assert work.last_run()["items"].items() >= {("new", 1), ("gone", 1)}
    new, moved, gone = export(work, "--since=1d")
    assert (new["change"], new["uuid"]) == ("new", NEWCOMER)
    assert (moved["change"], moved["uuid"], moved["street"]) == ("moved", mover.uuid, "1 New Road")
    assert moved["previous_address"] == f"{mover.street}, Los Angeles, CA {mover.zip_code}"
    assert (gone["change"], gone["uuid"]) == ("no_longer_listed", leaver)
    assert gone["last_seen_at"] == LONG_AGO < gone["unlisted_at"] == gone["changed_at"]
    assert changes(work, "--area=family") == []
    assert [row["uuid"] for row in export(work) if row["last_seen_at"] == LONG_AGO] == [leaver]
    city.areas["tax"].append(leaver)
    crawl(work, city)
    assert changes(work, "--city=los angeles")[2:] == [("listed_again", leaver)]


def test_skipped_pages_are_read_only_when_somebody_is_missing(work, city):
    crawl(work, city)
    assert "Skipped 4 of" in crawl(work, city)
    hidden = FAMILY[-1]
    leave(city, hidden, TAX[0])
    city.areas["divorce"][SKIPPED] = hidden
    assert "None of the" in crawl(work, city)
    assert unlisted(work) == [TAX[0]]


def test_part_of_a_city_shows_nobody_to_have_left(work, city):
    crawl(work, city)
    leave(city, TAX[0])
    crawl(work, city, practice_areas="tax")
    crawl(work, city, max_results=30)
    assert "may still be listed" in crawl(work, city, coverage="fast")
    city.faults["/divorce/california/los-angeles/?page=2"] = 500
    crawl(work, city, status=1)
    assert unlisted(work) == []


def test_a_resumed_crawl_looks_again_before_it_says_who_has_left(work, city):
    crawl(work, city)
    city.faults["/family/california/los-angeles/?page=12"] = 500
    crawl(work, city, status=1)
    city.faults.clear()
    # The total stays, and a person of the last page shifts to one that has been read.
    leave(city, FAMILY[200], FAMILY[-1])
    city.areas["family"] += [NEWCOMER, *uuids(0xD0000000, 1)]
    crawl(work, city)
    assert unlisted(work) == [FAMILY[-1]]


def test_an_area_that_is_no_longer_linked_is_looked_for(work, city):
    city.areas["wills"] = [NEWCOMER]
    crawl(work, city)
    del city.areas["wills"]
    city.rewrite = lambda html: html.replace('href="/tax/california/los-angeles/"', "")
    crawl(work, city)
    assert unlisted(work) == [NEWCOMER]


def test_an_advertisement_that_ends_shows_nothing(work, city):
    city.ad_only = 2
    crawl(work, city)
    city.ad_only = 0
    leave(city, TAX[0])
    crawl(work, city)
    assert unlisted(work) == [TAX[0]]


def test_somebody_in_two_cities_has_left_only_when_gone_from_both(work, city):
    crawl(work, city, city="Pasadena, CA")
    crawl_long_ago(work, city)
    leave(city, TAX[0])
    crawl(work, city)
    assert changes(work, "--city=Los Angeles, CA") == [("no_longer_listed", TAX[0])]
    assert changes(work, "--city=Pasadena, CA") == changes(work) == []
    crawl(work, city, city="Pasadena, CA")
    assert changes(work) == [("no_longer_listed", TAX[0])]


def test_no_results_anywhere_is_a_failed_crawl(work, city):
    crawl(work, city)
    before, areas = work.sql("SELECT * FROM attorneys"), city.areas
    leave(city, *city.people)
    for arguments in ({}, {"accept_shrink": 1}, {"coverage": "fast"}, {"practice_areas": "tax"}):
        assert "no results" in crawl(work, city, status=1, **arguments)
        assert work.last_run()["status"] == "failed"
    assert (work.sql("SELECT * FROM attorneys"), unlisted(work)) == (before, [])
    city.areas = areas
    crawl(work, city)


@pytest.mark.parametrize(
    ("leavers", "loss"),
    [(TAX[:11], "11 of the 20 people of tax"), (FAMILY[190:], "100 of the 320 people of the city")],
)
def test_a_large_loss_waits_to_be_accepted(work, city, leavers, loss):
    crawl(work, city)
    leave(city, *leavers)
    assert loss in crawl(work, city, status=1)
    assert unlisted(work) == []
    crawl(work, city, accept_shrink=1)
    assert sorted(unlisted(work)) == leavers


def test_one_area_with_no_results_is_doubted_though_most_of_it_is_elsewhere(work, city):
    city.areas["tax"] += FAMILY[:40]
    crawl(work, city)
    city.areas["tax"] = []
    assert "20 of the 60 people of tax" in crawl(work, city, status=1)


def test_a_newer_listing_corrects_a_profile_and_the_old_firm_is_left_behind(work, city):
    city.areas = {"tax": PAYING}
    crawl_long_ago(work, city, profiles=1)
    crawl(work, city, profiles=1)
    assert work.last_run()["items"] == {"unchanged": len(PAYING)}

    def bare_cards_of_another_firm(html):
        html = re.sub(r"ld\+json|tel:|directory_website", "", html)
        return html.replace(" LLP", " Merged PC")

    city.rewrite = bare_cards_of_another_firm
    crawl(work, city, accept_changes=1)
    rows = export(work, "--since=1d")
    assert sorted(row["uuid"] for row in rows) == PAYING
    for row in rows:
        assert row["previous_firm_name"] == person(row["uuid"]).firm
        assert row["firm_name"].endswith("Merged PC")
        assert row["honors"]
        assert row["phone"] is row["street"] is row["firm_website_url"] is None


@pytest.mark.parametrize(
    ("field", "pattern", "misread", "arguments"),
    [
        ("firm_name", " LLP", " LLP Contact us", {}),
        ("firm_name", " LLP", " LLP Contact us", {"profiles": 1}),
        ("firm_name", " LLP", " LLP Contact us", {"max_results": 3}),
        ("phone", r"213-?555-?01\d\d", "800-555-0100", {}),
    ],
)
def test_a_change_to_nearly_everybody_is_held(work, city, field, pattern, misread, arguments):
    city.areas = {"tax": PAYING + TAX}
    crawl(work, city, profiles=1)
    people = "SELECT uuid, firm_name, phone, street, firm_website_url FROM attorneys ORDER BY uuid"
    before = work.sql(people)
    city.rewrite = lambda html: re.sub(pattern, misread, html)
    assert f"{field} would change for" in crawl(work, city, status=1, **arguments)
    assert (work.sql(people), work.sql("SELECT * FROM crawlsuite_moves")) == (before, [])
    city.rewrite = None
    crawl(work, city, **arguments)
    assert work.sql(people) == before


def test_fuller_streets_and_phones_are_not_held(work, city):
    city.areas = {"tax": PAYING}
    crawl(work, city)
    before = work.sql("SELECT street, phone FROM attorneys ORDER BY uuid")
    work.sql("UPDATE attorneys SET street = substr(street, 1, instr(street, ' ') - 1)")
    work.sql("UPDATE attorneys SET phone = '+1 ' || phone")
    crawl(work, city)
    assert work.sql("SELECT street, phone FROM attorneys ORDER BY uuid") == before


def test_a_move_that_waits_outlasts_an_interruption(work, city):
    city.areas = {"tax": PAYING + FAMILY[:40]}
    crawl(work, city)
    mover = person(PAYING[0])
    city.rewrite = lambda html: html.replace(mover.street, "1 New Road")
    city.latency = 0.2
    street = "SELECT street FROM attorneys WHERE uuid = ?", mover.uuid
    stop_early = "crawl", "attorneys", "-s", "CLOSESPIDER_ITEMCOUNT=1"
    work.run(*stop_early, status=1, city="Los Angeles, CA", base_url=city.address)
    assert work.column(*street) == [mover.street]
    assert "Resuming" in crawl(work, city)
    assert work.column(*street) == ["1 New Road"]


def test_firms_that_can_no_longer_be_read_are_kept(work, city):
    crawl(work, city, practice_areas="tax")
    city.rewrite = lambda html: re.sub(r">[^<>]* LLP", ">", html).replace("ld+json", "")
    assert "No page gave a firm_name" in crawl(work, city, practice_areas="tax")
    assert work.last_run()["items"] == {"unchanged": len(TAX)}


def test_sponsored_cards_do_not_make_up_for_no_results(work, city):
    city.ad_only = 3
    crawl(work, city)
    leave(city, *city.people)
    assert "no results" in crawl(work, city, status=1, accept_shrink=1)
    assert unlisted(work) == []


def test_a_sponsored_card_does_not_correct_a_result(work, city):
    city.ad_only = 1
    [advertiser] = city.people.difference(*city.areas.values())
    city.areas["tax"].append(advertiser)
    crawl(work, city)
    phone = person(advertiser).phone
    city.rewrite = lambda html: html.replace(phone, "800-555-0100")
    crawl(work, city, practice_areas="family")
    assert work.column("SELECT phone FROM attorneys WHERE uuid = ?", advertiser) == [phone]


def test_a_record_that_waited_does_not_replace_a_later_one(work, city):
    crawl(work, city, practice_areas="tax")
    work.sql("UPDATE attorneys SET firm_name = 'Later PC', scraped_at = datetime('now', '1 hour')")
    crawl(work, city, practice_areas="tax")
    assert set(work.column("SELECT firm_name FROM attorneys")) == {"Later PC"}


def test_a_redesigned_profile_is_no_failure(work, city):
    city.rewrite = lambda html: html.replace("attorney_name", "title")
    assert "read from their JSON-LD: 20" in crawl(work, city, practice_areas="tax", profiles=1)
    assert set(work.column("SELECT practice_areas FROM attorneys")) == {"Tax"}


def test_people_of_the_released_version_are_not_new_and_can_leave(work, city):
    work.script((Path(__file__).parents[2] / "fixtures/released.sql").read_text(encoding="utf-8"))
    leaver, *others = work.column("SELECT uuid FROM attorneys")
    assert all(row["last_seen_at"] == row["scraped_at"] for row in export(work, "--city=la"))
    city.areas = {"appellate": others}
    crawl(work, city)
    assert changes(work) == [("no_longer_listed", leaver)]

import random
from math import ceil

import pytest

from crawlsuite.demo.directory import population
from crawlsuite.directory.areas import Page
from crawlsuite.directory.planner import Planner
from crawlsuite.directory.thresholds import ThresholdPlanner
from crawlsuite.directory.verified import VerifiedPlanner
from scripts.benchmarks.simulation import simulate

PLANNERS = [Planner, VerifiedPlanner, ThresholdPlanner]


def people(prefix, count):
    return [f"{prefix}{n}" for n in range(count)]


def page_of(listing, number, counted=True):
    results = tuple(listing[(number - 1) * 25 : number * 25])
    return Page(results, ceil(len(listing) / 25), len(listing)) if counted else Page(results)


def run(planner, answer, window=8):
    asked = []
    while pages := planner.take(window):
        asked += pages
        for slug, number in pages:
            planner.add(slug, number, answer(slug, number))
    return asked


@pytest.mark.parametrize("planner_type", PLANNERS)
@pytest.mark.parametrize("seed", range(25))
def test_whatever_happens_a_plan_ends_with_every_page_accounted_for(planner_type, seed):
    rng = random.Random(seed)
    city = people("p", 600)
    areas = {f"a{n}": rng.sample(city, rng.randint(1, 600)) for n in range(rng.randint(1, 12))}
    uncounted = {slug for slug in areas if rng.random() < 0.2}
    planner, window, waiting, asked = planner_type(areas), rng.randint(1, 40), [], []
    while waiting := waiting + planner.take(window - len(waiting)):
        slug, number = page = waiting.pop(rng.randrange(len(waiting)))
        asked.append(page)
        if rng.random() < 0.05:
            planner.fail(slug, number)
        else:
            planner.add(slug, number, page_of(areas[slug], number, slug not in uncounted))
    assert len(asked) == len(set(asked))
    assert planner.in_flight == 0
    for slug, area in planner.areas.items():
        assert area.failed or area.stopped or area.people == set(areas[slug])


@pytest.mark.parametrize("kind", ["small", "large", "flat"])
@pytest.mark.parametrize("seed", range(3))
def test_the_default_finds_everybody(kind, seed):
    areas = population(kind, seed)
    _, found = simulate(VerifiedPlanner(areas), areas, seed)
    assert found == set().union(*areas.values())


@pytest.mark.parametrize("window", [1, 8, 100])
def test_a_sub_area_is_judged_by_what_its_parent_finally_holds(window):
    areas = {"family": people("f", 1000), "divorce": people("f", 1000)[::-2]}
    planner = VerifiedPlanner(areas)
    asked = run(planner, lambda slug, n: page_of(areas[slug], n), window)
    assert [n for slug, n in asked if slug == "divorce"] == [1, 7, 14, 20]
    assert planner.areas["divorce"].stopped == "all 100 people sampled are in family"


def test_one_stranger_on_the_last_page_refutes_a_stop_and_widens_other_samples():
    family = people("f", 1000)
    areas = {"family": family, "adoption": family[:500], "divorce": [*family[:400], "stranger"]}
    planner = VerifiedPlanner(areas)
    run(planner, lambda slug, n: page_of(areas[slug], n))
    assert len(planner.areas["divorce"].pages) == 17
    assert len(planner.areas["adoption"].pages) == 6


def test_the_three_rules_as_they_stand():
    broad = people("b", 500)
    areas = {
        "broad": broad,
        "overlapping": broad[:21] + people("o", 200),
        "repeating": people("r", 25) + broad[25:50] + people("rr", 100),
        "thinning": people("t", 27) + broad[50:73] + people("tt", 75),
    }
    planner = ThresholdPlanner(areas)
    run(planner, lambda slug, n: page_of(areas[slug], n), window=1)
    assert [area.stopped for area in planner.areas.values()] == [
        None,
        "21 of 25 on page 1 were known",
        "page 2 had nobody new",
        "page 2 had only 2 of 25 new",
    ]


def test_a_listing_that_shifts_is_read_until_it_is_whole():
    rng, listing = random.Random(1), people("p", 200)

    def answer(slug, number):
        listing[:60] = rng.sample(listing[:60], 60)
        return page_of(listing, number)

    planner = Planner(["area"])
    run(planner, answer)
    assert planner.areas["area"].people == set(listing)


def test_a_total_that_is_never_reached_is_a_shortfall():
    planner = Planner(["area"])
    assert len(run(planner, lambda slug, n: Page(people("p", 20), 1, 22))) == 4
    assert planner.areas["area"].shortfall == 2


@pytest.mark.parametrize("leavers", [3, 10])
def test_a_listing_that_shrinks_meanwhile_is_read_again(leavers):
    listing = people("p", 80)

    def answer(slug, number):
        page = page_of(listing, number)
        del listing[: len(listing) - 80 + leavers]
        return page

    planner = Planner(["area"])
    run(planner, answer)
    assert planner.areas["area"].people >= set(listing)


def test_a_page_that_is_gone_is_no_failure_if_the_listing_shrank():
    planner, listing = Planner(["area"]), people("p", 80)
    for number in (1, 2, 3):
        planner.add("area", number, page_of(listing, number))
    planner.fail("area", 4, is_gone=True)
    run(planner, lambda slug, n: page_of(listing[10:], n))
    assert not planner.areas["area"].failed
    assert planner.areas["area"].people >= set(listing[10:])


def test_with_no_total_a_person_shown_twice_is_a_shortfall():
    pages = {1: Page(["a", "b"], 2), 2: Page(["b", "c"], 2)}
    planner = Planner(["area"])
    run(planner, lambda slug, n: pages[n])
    assert planner.areas["area"].shortfall == 1

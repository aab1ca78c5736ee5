"""A city's attorneys: who is found on how many pages, and speed with and without a challenge."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from statistics import mean

import psutil

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.directory import KINDS, City, population
from crawlsuite.demo.directory.areas import page_count
from crawlsuite.demo.server import Site, serve
from crawlsuite.directory.verified import VerifiedPlanner
from scripts.benchmarks.harness import PEERS, Bench, Timing, crawlsuite, peer_spider, report
from scripts.benchmarks.simulation import simulate

CITIES = 20
PAGE_KB = 270
LATENCY = 0.2
CHALLENGED_SCALE = 0.5
STORED = "SELECT count(*) FROM attorneys"


def run(bench: Bench) -> None:
    # The peers share their parsing code, and run in folders of their own.
    os.environ["PYTHONPATH"] = str(PEERS.parents[2])
    _coverage()
    city = _city(1.0)
    _speed(bench, city)
    _growth(bench, city)
    _challenges(bench, _city(CHALLENGED_SCALE))
    _memory(bench, city)


def _coverage() -> None:
    for kind in KINDS:
        pages, people = [], []
        for seed in range(CITIES):
            areas = population(kind, seed)
            fetched, found = simulate(VerifiedPlanner(list(areas)), areas, seed)
            pages.append(fetched / sum(map(page_count, areas.values())))
            people.append(len(found) / len(set().union(*areas.values())))
        print(
            f"{CITIES} {kind} cities: {mean(pages):.1%} of pages, "
            f"{mean(people):.3%} of people (at worst {min(people):.3%})"
        )


def _speed(bench: Bench, city: City) -> None:
    for latency in (LATENCY, 0):
        city.latency = latency
        print(f"{city.pages} pages, {len(city.people)} people, {latency * 1000:.0f} ms a page")
        plain = _peer(bench, "plain_directory", city, city)
        crawlee = _peer(bench, "crawlee_directory", city, city)
        ours = _ours(bench, "crawlsuite", city, city)
        report("faster than plain Scrapy", plain.wall / ours.wall)
        report("faster than the faster peer", min(plain.wall, crawlee.wall) / ours.wall)


def _growth(bench: Bench, city: City) -> None:
    town, city.latency = _city(0.1), 0
    small, large = (
        _ours(bench, f"crawlsuite, {one.pages} pages", one, one) for one in (town, city)
    )
    report("time for ten times the people", large.wall / small.wall)
    report("memory for ten times the people", large.megabytes / small.megabytes)


def _challenges(bench: Bench, city: City) -> None:
    city.latency = LATENCY
    print(f"{city.pages} pages, {len(city.people)} people, {LATENCY * 1000:.0f} ms a page")
    unblocked = _ours(bench, "crawlsuite, unblocked", city, city)
    for share, reusable in ((0.3, True), (1.0, True), (1.0, False)):
        print(f"{share:.0%} challenged, clearance {'reusable' if reusable else 'not reusable'}")
        wall = Challenge(city, share=share, reusable=reusable)
        peer = _peer(bench, "playwright_directory", wall, city)
        ours = _ours(bench, "crawlsuite", wall, city)
        report("time against our own unblocked", ours.wall / unblocked.wall)
        report("faster than scrapy-playwright", peer.wall / ours.wall)


def _memory(bench: Bench, city: City) -> None:
    """Every page is rendered. Memory is sampled against the number rendered so far."""
    city.latency = 0
    city.hits.clear()
    samples = []
    with serve(Challenge(city, reusable=False)) as address, ThreadPoolExecutor(1) as pool:
        crawl = pool.submit(bench.time, "crawlsuite, all rendered", _crawl(address), repeat=1)
        while wait([crawl], timeout=0.5).not_done:
            with suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                megabytes = sum(member.memory_full_info().pss for member in family) / 1e6
                samples.append((city.hits.total(), megabytes))
    renders = city.hits.total()
    print(f"  {renders} renders, {crawl.result().value(STORED)} of {len(city.people)} people")
    early, late = (
        mean(megabytes for done, megabytes in samples if start <= done / renders < start + 0.2)
        for start in (0.1, 0.75)
    )
    report(f"memory late ({late:.0f} MB) against early ({early:.0f} MB)", late / early)


def _city(scale: float) -> City:
    city = City(scale=scale, page_kb=PAGE_KB)
    city.warm()
    return city


def _ours(bench: Bench, label: str, site: Site, city: City) -> Timing:
    with serve(site) as address:
        timing = bench.time(label, _crawl(address), before=lambda _: city.hits.clear())
    _account(timing.value(STORED), city)
    return timing


def _peer(bench: Bench, name: str, site: Site, city: City) -> Timing:
    with serve(site) as address:
        command = peer_spider(name, base_url=address)
        if name == "crawlee_directory":
            command = [sys.executable, str(PEERS / f"{name}.py"), address]
        timing = bench.time(name.replace("_", " "), command, before=lambda _: city.hits.clear())
    _account((timing.folder / "attorneys.jsonl").read_bytes().count(b"\n"), city)
    return timing


def _account(found: int, city: City) -> None:
    print(f"  {found} of {len(city.people)} people, {city.hits.total()} requests served")


def _crawl(address: str) -> list[str]:
    words = ("crawl", "attorneys", "-s", "LISTING_CONCURRENT=30")
    return crawlsuite(*words, city="Los Angeles, CA", base_url=address)

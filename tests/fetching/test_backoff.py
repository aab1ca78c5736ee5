import asyncio

import pytest
from scrapy.http import Response
from scrapy.settings import Settings

from crawlsuite.demo.server import serve
from crawlsuite.middlewares.backoff import backoff_delay
from crawlsuite.middlewares.blocks import retry_after
from tests.conftest import free_port
from tests.fetching.harness import Site, crawl, html, pages


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("1.5", 1.5),
        ("Mon, 01 Jan 2024 00:01:00 GMT", 60),
        ("Sun, 31 Dec 2023 00:00:00 GMT", 0),
        ("-3", 0),
        ("nan", 0),
        ("soon", 0),
    ],
)
def test_retry_after_is_seconds_or_a_date(value, seconds):
    headers = {"Retry-After": value, "Date": "Mon, 01 Jan 2024 00:00:00 GMT"}
    assert retry_after(Response("http://shop.test", headers=headers)) == seconds


def test_delays_double_with_jitter_up_to_a_cap():
    settings = Settings({"BACKOFF_BASE": 1, "BACKOFF_MAX": 10})
    for failures, ceiling in [(1, 1), (2, 2), (3, 4), (5000, 10)]:
        delays = {backoff_delay(settings, failures) for _ in range(20)}
        assert len(delays) > 1
        assert all(ceiling / 2 <= delay <= ceiling for delay in delays)


def test_retry_after_pauses_the_whole_host():
    answers = iter([html("", 429, **{"Retry-After": "1"})])
    site = Site({"/0": lambda _: next(answers, html("tea"))})
    with serve(site) as url:
        result = crawl(*pages(url, 4), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    refused = site.paths.index("/0")
    assert result.errors == [None] * 4
    assert site.times[refused + 1] - site.times[refused] >= 1


def test_a_huge_retry_after_ends_the_crawl_with_a_reason():
    site = Site({f"/{n}": lambda _: html("", 429, **{"Retry-After": "86400"}) for n in range(20)})
    with serve(site) as url:
        result = crawl(*pages(url, 20), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert all("wait of 86,400 s" in outcome.reason for outcome in result.outcomes)
    assert len(site.paths) == 2


@pytest.mark.parametrize("status", [429, 430, 503])
def test_an_overloaded_host_gets_fewer_requests_at_once(status):
    busy, refusals = set(), []

    async def two_at_a_time(request):
        if len(busy) >= 2:
            refusals.append(request.path)
            return html("", status)
        busy.add(request.path)
        await asyncio.sleep(0.01)
        busy.remove(request.path)
        return html("tea")

    with serve(two_at_a_time) as url:
        result = crawl(*pages(url, 60))
    assert result.errors == [None] * 60
    assert len(refusals) < 25


def test_a_closed_port_is_reported_once():
    result = crawl(*pages(f"http://127.0.0.1:{free_port()}", 50))
    assert set(result.errors) == {"HostDown"}
    assert "could not connect" in result.outcomes[0].reason
    assert result.stats["downloader/request_count"] == 4
    assert result.is_quiet


def test_a_host_that_goes_down_is_given_up():
    seen = []

    async def dying(request):
        seen.append(request.path)
        return html("tea", 200 if len(seen) < 10 else 502)

    with serve(dying) as url:
        result = crawl(*pages(url, 300))
    assert result.errors.count("HostDown") > 280
    assert len(seen) < 50


def test_broken_pages_do_not_condemn_a_healthy_host():
    site = Site({f"/{n}": lambda _: html("", 500) for n in range(10)})
    with serve(site) as url:
        result = crawl(*pages(url, 14), CONCURRENT_REQUESTS=1)
    assert result.errors == ["HttpError"] * 10 + [None] * 4


def test_a_request_or_the_user_can_limit_retries():
    site = Site({f"/{n}": lambda _: html("", 500) for n in range(3)})
    with serve(site) as url:
        metas = [{"dont_retry": True}, {"max_retry_times": 2}, {}]
        crawl(*zip(pages(url, 3), metas, strict=True), RETRY_TIMES=1)
    assert [site.paths.count(f"/{n}") for n in range(3)] == [1, 3, 2]

import asyncio
import gzip
from time import monotonic

import pytest
from aiohttp import web

from crawlsuite.demo.server import serve
from tests.fetching.harness import Site, cookie_gate, crawl, html, pages, redirect


def gzipped(body):
    return lambda _: web.Response(body=gzip.compress(body), headers={"Content-Encoding": "gzip"})


async def cut_short(request):
    response = web.StreamResponse(headers={"Content-Length": "1000"})
    await response.prepare(request)
    await response.write(b"<p>half")
    request.transport.close()
    return response


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b"x" * 65536)


def test_ordinary_pages_arrive_without_a_browser():
    site = Site(
        {
            "/gzip": gzipped(b"unpacked"),
            "/gate": cookie_gate,
            "/stub": '<meta http-equiv="refresh" content="0; url=/1">',
            "/policy": lambda _: html("long header", Policy="x" * 20_000),
        }
    )
    with serve(site) as url:
        result = crawl(*(url + path for path in ("/gzip", "/gate", "/stub", "/policy")))
    bodies = [outcome.body for outcome in result.outcomes]
    assert bodies == [b"unpacked", b"welcome", b"<p>page /1</p>", b"long header"]
    assert site.requests[-1].headers["User-Agent"].startswith("crawlsuite/")
    assert "playwright" not in result.modules
    assert result.is_quiet


def test_each_fault_has_its_reason_and_logs_nothing():
    faults = {
        "/missing": (lambda _: html("", 404), "HTTP 404 Not Found"),
        "/broken": (lambda _: html("", 500), "HTTP 500 Internal Server Error"),
        "/no-proxy": (lambda _: html("", 407), "HTTP 407 Proxy Authentication Required"),
        "/hangs": (lambda _: asyncio.sleep(60), "timed out"),
        "/cut": (cut_short, "cut short"),
        "/endless": (endless, "larger than the limit"),
        "/bomb": (gzipped(b"0" * 5_000_000), "larger than the limit"),
        "/loop": (redirect("/loop"), "max redirections"),
        "/file": (redirect("file:///nothing"), "only http and https"),
    }
    with serve(Site({path: route for path, (route, _) in faults.items()})) as url:
        targets = [(url + p, {"download_timeout": 0.2} if p == "/hangs" else {}) for p in faults]
        result = crawl(*targets, DOWNLOAD_MAXSIZE=500_000)
    for outcome, (_, reason) in zip(result.outcomes, faults.values(), strict=True):
        assert reason in outcome.reason
    assert result.errors[:2] == ["HttpError", "HttpError"]
    assert result.is_quiet


def test_certificates_are_verified(self_signed):
    site = Site()
    with serve(site, tls=self_signed) as url:
        assert "certificate is not trusted" in crawl(url).outcomes[0].reason
        assert not site.requests
        assert crawl(url, DOWNLOAD_VERIFY_CERTIFICATES=False).errors == [None]


def test_a_random_user_agent_is_alphanumeric():
    site = Site()
    with serve(site) as url:
        crawl(url, USER_AGENT="random")
    (agent,) = {request.headers["User-Agent"] for request in site.requests}
    assert agent.isalnum()
    assert agent != "random"


def test_a_key_is_fetched_once_though_it_is_retried_and_redirected():
    answers = iter([html("", 500), html("", 302, Location="/moved")])
    site = Site({"/0": lambda _: next(answers)})
    with serve(site) as url:
        result = crawl(*((page, {"dedup_key": "tea"}) for page in pages(url, 2)))
    assert result.errors == [None, "Duplicate"]
    assert site.paths == ["/robots.txt", "/0", "/0", "/moved"]


def test_queued_requests_that_are_no_longer_wanted_are_not_sent():
    site = Site()
    with serve(site) as url:
        result = crawl(*pages(url, 15), wanted=1, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert len(site.paths) < 6
    assert set(result.errors) == {None, "Duplicate"}


def test_robots_rules_apply_to_redirects_too():
    rules = "\ufeffUser-agent: crawlsuite\nDisallow: /private\nSitemap: http://shop.test/map.xml"
    site = Site({"/robots.txt": rules, "/away": redirect("/private/2")})
    with serve(site) as url:
        result = crawl(f"{url}/private/1", f"{url}/away", f"{url}/open")
        assert result.errors == ["Forbidden", "Forbidden", None]
        assert result.sitemaps == ["http://shop.test/map.xml"]
        assert sorted(site.paths) == ["/away", "/open", "/robots.txt"]
        assert crawl(f"{url}/private/1", ROBOTSTXT_OBEY=False).errors == [None]


def test_a_relative_sitemap_is_where_robots_txt_is():
    with serve(Site({"/robots.txt": "Sitemap: /map.xml?from=1\nSitemap: more.xml"})) as url:
        assert crawl(f"{url}/a/b").sitemaps == [f"{url}/map.xml?from=1", f"{url}/more.xml"]


@pytest.mark.parametrize(("status", "error"), [(404, None), (403, None), (503, "HostDown")])
def test_an_error_page_is_not_read_as_robots_txt(status, error):
    with serve(Site({"/robots.txt": lambda _: html("User-agent: *\nDisallow: /", status)})) as url:
        assert crawl(url).errors == [error]


def test_crawl_delay_is_announced_and_kept():
    site = Site({"/robots.txt": "User-agent: *\nCrawl-delay: 0.2"})
    with serve(site) as url:
        result = crawl(*pages(url, 4))
    assert "0.2 s between requests" in result.log
    assert len(site.times) == 5
    assert all(time - site.times[0] >= n * 0.2 for n, time in enumerate(site.times))


def test_requests_that_queued_behind_a_slow_page_still_keep_the_crawl_delay():
    answered = []

    async def slow(_):
        await asyncio.sleep(0.7)
        answered.append(monotonic())
        return html("tea")

    site = Site({"/robots.txt": "User-agent: *\nCrawl-delay: 0.2", "/0": slow})
    with serve(site) as url:
        crawl(*pages(url, 4), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert site.paths[1] == "/0"
    assert all(time - answered[0] >= n * 0.2 for n, time in enumerate(site.times[2:]))

import asyncio
import gzip

import pytest
from aiohttp import web

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.server import serve
from crawlsuite.middlewares.browser.chromium import find_chromium
from tests.fetching.harness import Site, cookie_gate, crawl, html, pages, redirect, wall


def bodies(count):
    return [f"<p>page /{number}</p>".encode() for number in range(count)]


def test_one_request_passes_the_challenge_and_the_rest_use_plain_http():
    challenge = Challenge(Site(), status=503)
    with serve(challenge) as url:
        result = crawl(*pages(url, 30), ROBOTSTXT_OBEY=False)
    assert [outcome.body for outcome in result.outcomes] == bodies(30)
    assert [outcome.status for outcome in result.outcomes if "browser" in outcome.flags] == [200]
    assert challenge.counts["solved"] == result.stats["pages/rendered"] == 1
    assert result.is_quiet


def test_an_expired_clearance_is_renewed():
    challenge = Challenge(Site(), lifetime=15)
    with serve(challenge) as url:
        result = crawl(*pages(url, 40), CONCURRENT_REQUESTS_PER_DOMAIN=2)
    assert [outcome.body for outcome in result.outcomes] == bodies(40)
    assert challenge.counts["solved"] > 1
    assert result.stats["pages/rendered"] < 20


def test_a_clearance_for_browsers_only_still_gives_every_page():
    challenge = Challenge(Site(), reusable=False)
    with serve(challenge) as url:
        result = crawl(*pages(url, 60), BROWSERS=2)
    assert [outcome.body for outcome in result.outcomes] == bodies(60)
    assert challenge.counts["challenged"] < 45  # Plain HTTP is no longer tried for each.
    assert result.stats["playwright/page_count"] == 2
    assert result.is_quiet


def test_the_browser_gives_true_bytes_statuses_and_redirects():
    files = {
        "/data.json": (b'{"tea": "<b>"}', "application/json"),
        "/map.xml": (b'<?xml version="1.0"?><urlset/>', "application/xml"),
        "/map.xml.gz": (gzip.compress(b"<urlset/>"), "application/gzip"),
        "/old.html": ("<p>чай</p>".encode("cp1251"), "text/html"),
    }
    site = Site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/moved": redirect("/gate"),
            "/gate": cookie_gate,
            "/gone": lambda _: html("", 404),
            "/away": redirect("/private"),
            "/firewall": wall("cloudflare-firewall"),
            "/large": "x" * 200_000,
        }
    )
    for path, (body, kind) in files.items():
        site.routes[path] = lambda _, b=body, k=kind: web.Response(body=b, content_type=k)
    with serve(Challenge(site, reusable=False)) as url:
        paths = [*files, "/moved", "/gone", "/away", "/firewall", "/large"]
        result = crawl(*(url + path for path in paths), DOWNLOAD_MAXSIZE=100_000)
    assert [outcome.body for outcome in result.outcomes[:4]] == [b for b, _ in files.values()]
    assert result.outcomes[4].url == f"{url}/gate"
    assert result.errors[5:] == ["HttpError", "Forbidden", "Blocked", "TooLarge"]
    assert "/private" not in site.paths
    assert result.is_quiet


def test_a_challenge_that_posts_a_form_is_followed_to_the_page():
    form = """<form method="post" action="/answer"></form>
        <script>window._cf_chl_opt = {}; document.forms[0].submit()</script>"""
    site = Site(
        {
            "/tea": lambda request: html("tea") if request.cookies else html(form, 503),
            "/answer": lambda _: html("", 302, **{"Location": "/tea", "Set-Cookie": "passed=1"}),
        }
    )
    with serve(site) as url:
        result = crawl(f"{url}/tea", f"{url}/tea?page=2", CONCURRENT_REQUESTS=1)
    assert [outcome.body for outcome in result.outcomes] == [b"tea", b"tea"]
    assert result.stats["pages/rendered"] == 1


def test_a_shell_is_rendered_without_its_images_fonts_and_media():
    async def late(_):
        await asyncio.sleep(0.7)
        return html("Чай. " * 200)

    shell = """<style>@font-face {font-family: f; src: url(/font)} * {font-family: f}</style>
        <img src="/image"><video src="/video" autoplay></video><main>Loading</main>
        <script>fetch("/text").then(r => r.text()).then(
            text => document.querySelector("main").textContent = text)</script>"""
    site = Site({"/": shell, "/text": late, "/hangs": lambda _: asyncio.sleep(60)})
    with serve(site) as url:
        brief = {"render": True, "download_timeout": 0.5, "dont_retry": True}
        result = crawl((f"{url}/hangs", brief), (url, {"render": True}), ROBOTSTXT_OBEY=False)
    assert result.outcomes[0].reason == "timed out"
    assert result.outcomes[1].body.decode().count("Чай.") == 200
    assert result.outcomes[1].flags == ["browser"]
    assert not {"/image", "/video", "/font"} & set(site.paths)


def test_a_busy_crawl_waits_for_data_that_a_page_asks_for_at_once():
    async def late(_):
        await asyncio.sleep(1.5)
        return html("at last")

    script = "fetch('/late').then(r => r.text()).then(text => document.body.append(text))"
    with serve(Site({"/": f"<script>{script}</script><p>{'Tea. ' * 200}", "/late": late})) as url:
        busy = {"tests.fetching.harness.Busy": 0}
        (outcome,) = crawl((url, {"render": True}), EXTENSIONS=busy).outcomes
    assert b"at last" in outcome.body


def test_the_browser_verifies_certificates(self_signed):
    with serve(Site(), tls=self_signed) as url:
        result = crawl((url, {"render": True}), ROBOTSTXT_OBEY=False)
    assert "certificate is not trusted" in result.outcomes[0].reason


def test_a_challenge_that_never_passes_is_reported_and_not_tried_for_every_page():
    async def closed(_):
        return html(wall("cloudflare-challenge"), 403)

    with serve(closed) as url:
        result = crawl(*pages(url, 30), CHALLENGE_TIMEOUT=0.3)
    assert set(result.errors) == {"Blocked"}
    assert "does not get past" in result.outcomes[-1].reason
    assert result.stats["playwright/page_count"] == 2
    assert result.is_quiet


@pytest.mark.parametrize("part", ["browser", "driver"])
def test_the_crawl_survives_a_killed(part):
    with serve(Challenge(Site(), reusable=False)) as url:
        result = crawl(*pages(url, 20), kill=part, BROWSERS=2)
    assert [outcome.body for outcome in result.outcomes] == bodies(20)
    assert result.stats["fallback/restarts"] == 1
    assert result.is_quiet, result.log


def test_a_missing_browser_is_named(tmp_path):
    missing = str(tmp_path / "chromium")
    assert find_chromium(missing) is None
    with serve(Challenge(Site())) as url:
        result = crawl(url, BROWSER_PATH=missing)
    assert result.errors == ["Blocked"]
    assert "BROWSER_PATH" in result.outcomes[0].reason


def test_with_the_middleware_off_a_challenge_is_only_reported():
    off = {"crawlsuite.middlewares.fallback.BrowserFallback": None}
    with serve(Challenge(Site())) as url:
        result = crawl(url, ROBOTSTXT_OBEY=False, DOWNLOADER_MIDDLEWARES=off)
    assert result.errors == ["Blocked"]
    assert "pages/rendered" not in result.stats


def test_with_no_browser_a_guarded_site_is_given_up():
    challenge = Challenge(Site())
    with serve(challenge) as url:
        result = crawl(*pages(url, 100), ROBOTSTXT_OBEY=False, BROWSERS=0)
    assert all("BROWSERS is 0" in outcome.reason for outcome in result.outcomes)
    assert challenge.counts["challenged"] < 50


def test_rendered_pages_share_the_browsers_cache():
    page = f"<p>{'Tea. ' * 200}</p><script src='/shop.js'></script>"
    site = Site({f"/{n}": page for n in range(3)})
    site.routes["/shop.js"] = lambda _: html("1", **{"Cache-Control": "max-age=600"})
    with serve(site) as url:
        result = crawl(*((page, {"render": True}) for page in pages(url, 3)), BROWSERS=1)
    assert result.errors == [None] * 3
    assert site.paths.count("/shop.js") == 1


def test_a_pages_workers_and_sockets_get_through_the_gateway():
    async def socket(request):
        await (response := web.WebSocketResponse()).prepare(request)
        await response.send_str("by socket")
        return response

    page = """<p id=a></p><p id=b></p><p id=c></p><script>
        setInterval(() => a.innerText && b.innerText || c.append("."), 50)  // Still loading.
        new WebSocket(`ws://${location.host}/socket`).onmessage = e => a.append(e.data)
        new Worker("/worker.js").onmessage = e => b.append(e.data)</script>"""
    script = "fetch('/data').then(r => r.text()).then(postMessage)"
    routes = {"/": page, "/socket": socket, "/data": "by worker"}
    routes["/worker.js"] = lambda _: web.Response(text=script, content_type="text/javascript")
    with serve(Site(routes)) as url:
        (outcome,) = crawl((url, {"render": True})).outcomes
    assert b"by socket" in outcome.body
    assert b"by worker" in outcome.body

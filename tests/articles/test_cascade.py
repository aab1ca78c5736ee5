import asyncio
import gzip
import json
import multiprocessing
import signal
import subprocess
import sys
from collections import Counter

import pytest
from aiohttp import web

from crawlsuite.demo.news import KINDS, News, paragraphs
from crawlsuite.runs.workers import ReadingFailed, Workers
from tests.fetching.harness import wall


@pytest.fixture
def news(work):
    news = News()
    news.odd = {}

    async def site(request):
        if answer := news.odd.get(request.path):
            news.hits[request.path] += 1
            return await answer(request)
        return await news(request)

    news.address = work.serve(site)
    return news


def answering(**options):
    async def answer(request):
        return web.Response(**options)

    return answer


def crawl(work, news, paths, *settings, status=0, **arguments):
    news.hits.clear()
    urls = json.dumps([news.address + path if path[0] == "/" else path for path in paths])
    words = [word for setting in settings for word in ("-s", setting)]
    return work.run(
        "crawl", "articles", "-O", "feed.json", *words, status=status, urls=urls, **arguments
    )


def rows(work, news, columns="method"):
    found = work.sql(f"SELECT url, {columns} FROM articles")
    return {url.removeprefix(news.address): row[0] if len(row) == 1 else row for url, *row in found}


def test_each_kind_of_page_is_got_by_its_tier(work, news):
    expected = {f"/{kind}/1": method for kind, method in KINDS.items()}
    api = f"CRAWLER_API_URL={news.address}/crawl", "CRAWLER_API_TOKEN=sesame-1234"
    output = crawl(work, news, expected, *api)
    assert rows(work, news) == expected
    for path, (method, content, error) in rows(work, news, "method, content, error").items():
        if method in ("meta", "none"):
            assert content is None
            assert error
        else:
            assert "\n\n".join(paragraphs(path)) in content
    assert rows(work, news, "title, author")["/plain/1"] == ["Harbour notes, part 1", "Mara Quill"]
    assert sorted(news.api_calls) == [
        (f"{news.address}/{kind}/1", "Bearer sesame-1234") for kind in ("consent", "forbidden")
    ]
    assert all(icon in output for icon in ("📦", "📄", "🌐", "✅", "⚠️", "🕷️", "📝", "❌"))
    assert "9 of 9" in output
    assert "Methods: 2 fetch, 2 browser, 1 meta, 2 crawler_api, 2 none" in output


def test_with_no_browser_and_a_dead_api_the_others_still_come(work, news):
    news.odd["/crawl"] = answering(status=500)
    paths = ["/shell/1", "/guarded/1", "/plain/1", "ftp://files.test/a"]
    crawl(work, news, paths, "BROWSERS=0", f"CRAWLER_API_URL={news.address}/crawl")
    assert list(map(rows(work, news).get, paths)) == ["none", "none", "fetch", "none"]
    assert "BROWSERS is 0; crawler API: HTTP 500" in rows(work, news, "error")["/shell/1"]
    assert news.hits["/crawl"] == 2


def test_a_challenge_from_the_api_is_no_article_and_all_failing_exits_1(work, news):
    wall = "# Just a moment...\n\nVerify you are human by completing the action below.\n\nRay ID: 1"
    news.odd["/crawl"] = answering(text=json.dumps({"success": True, "markdown": wall}))
    crawl(work, news, ["/forbidden/1"], f"CRAWLER_API_URL={news.address}/crawl", status=1)
    assert rows(work, news, "method, content") == {"/forbidden/1": ["none", None]}


def test_what_is_forbidden_or_refused_goes_to_no_other_tier(work, news):
    news.odd["/robots.txt"] = answering(text="User-agent: *\nDisallow: /shell/")
    news.odd["/away"] = answering(status=302, headers={"Location": "file:///etc/hostname"})
    script = '<div id="root"></div><script>location = "/shell/2"</script>'
    news.odd["/hop"] = answering(text=script, content_type="text/html")
    paths = ["/shell/1", "/away", "/hop"]
    crawl(work, news, paths, f"CRAWLER_API_URL={news.address}/crawl", status=1)
    assert set(news.hits) - {"/favicon.ico"} == {"/robots.txt", "/away", "/hop"}
    assert "robots.txt" in rows(work, news, "error")["/shell/1"]


@pytest.mark.parametrize("content_type", ["video/mp4", "application/octet-stream"])
def test_media_is_not_downloaded_whole(work, news, content_type):
    sent = []

    async def film(request):
        response = web.StreamResponse(headers={"Content-Type": content_type})
        await response.prepare(request)
        for _ in range(500):
            await response.write(bytes(100_000))
            sent.append(1)
            await asyncio.sleep(0.005)
        return response

    news.odd["/film"] = film
    crawl(work, news, ["/film"], status=1)
    assert rows(work, news, "error") == {"/film": f"not an article: {content_type}"}
    assert len(sent) < 400


def test_a_slow_host_holds_up_no_other_and_gets_a_batch_at_most(work, news):
    running, most = Counter(), []

    async def stalling(request):
        if request.path == "/robots.txt":
            return web.Response()
        running["now"] += 1
        most.append(running["now"])
        try:
            while news.hits.total() < 11:
                await asyncio.sleep(0.01)
            return await News()(request)
        finally:
            running["now"] -= 1

    slow = work.serve(stalling, host="127.0.0.2")
    paths = [f"{slow}/plain/{n}" for n in range(120)] + [f"/plain/{n}" for n in range(10)]
    crawl(work, news, paths, "ARTICLE_BATCH_SIZE=3")
    assert set(rows(work, news).values()) == {"fetch"}
    assert max(most) == 3


def test_a_page_that_stalls_is_tried_once(work, news):
    news.odd["/stall"] = lambda request: asyncio.sleep(60)
    crawl(work, news, ["/stall", "/plain/1"], "ARTICLE_TIMEOUT=4")
    assert rows(work, news, "error") == {"/stall": "timed out", "/plain/1": None}
    assert news.hits["/stall"] == 1


def test_a_rerun_fetches_only_failures_and_never_erases_a_text(work, news):
    paths = ["/plain/1", "/missing/1"]
    crawl(work, news, paths)
    first = rows(work, news, "method, content")
    crawl(work, news, paths)
    assert set(news.hits) == {"/robots.txt", "/missing/1"}
    assert len(work.feed("feed.json")) == 2
    news.odd["/plain/1"] = answering(status=410)
    crawl(work, news, paths, force=1, status=1)
    assert news.hits["/plain/1"] == 1
    assert rows(work, news, "method, content") == first
    assert first["/plain/1"][1] in [article["content"] for article in work.feed("feed.json")]

    work.run("export", "articles", "-o", "short.json", "--max-length", 50)
    short = next(filter(None, (article["content"] for article in work.feed("short.json"))))
    assert 30 < len(short) <= 50
    assert first["/plain/1"][1].startswith(f"{short} ")


def test_a_description_is_tried_again(work, news):
    shell = '<meta name="description" content="The harbour froze."><script src="/app.js"></script>'
    news.odd["/plain/1"] = answering(text=f'{shell}<div id="root"></div>', content_type="text/html")
    crawl(work, news, ["/plain/1", "/teaser/1"], "BROWSER_PATH=/bin/false")
    assert rows(work, news) == {"/plain/1": "meta", "/teaser/1": "meta"}
    news.odd.clear()
    crawl(work, news, ["/plain/1", "/teaser/1"])
    assert rows(work, news) == {"/plain/1": "fetch", "/teaser/1": "meta"}
    crawl(work, news, ["/plain/1", "/teaser/1"])
    assert set(news.hits) == {"/robots.txt", "/teaser/1"}


def test_a_text_outlives_a_paywall_and_a_redirect_home(work, news):
    paths = ["/plain/1", "/plain/2"]
    crawl(work, news, paths)
    before = rows(work, news, "content")
    news.odd["/plain/1"] = answering(text=before["/plain/1"][:300])
    news.odd["/plain/2"] = answering(status=301, headers={"Location": "/"})
    news.odd["/"] = answering(text="\n\n".join(paragraphs("/front-page")))
    assert "home page" in crawl(work, news, paths, force=1)
    assert rows(work, news, "content") == before


def test_a_route_after_the_hash_reaches_the_pages_script(work, news):
    texts = {route: paragraphs(route) for route in ("#/install", "#/faq")}
    script = f"root.innerHTML = '<p>' + {json.dumps(texts)}[location.hash].join('<p>')"
    shell = f'<div id="root"></div><script>{script}</script>'
    news.odd["/docs/"] = answering(text=shell, content_type="text/html")
    crawl(work, news, [f"/docs/{route}" for route in texts], "BROWSERS=1")
    for route, text in texts.items():
        assert text[0] in rows(work, news, "content")[f"/docs/{route}"]


def interrupt_twice(work, process):
    process.send_signal(signal.SIGINT)
    work.wait_until_stopping()
    process.send_signal(signal.SIGINT)
    return work.finish(process, status=1)


def test_a_second_ctrl_c_ends_a_render(work, news):
    async def stalling(request):
        await asyncio.sleep(600 if news.hits[request.path] > 1 else 0)
        return web.Response(
            text='<div id="root"></div><script>go()</script>', content_type="text/html"
        )

    news.odd["/slow"] = stalling
    process = work.start(
        "crawl", "articles", "-s", "ARTICLE_TIMEOUT=600", urls=f"{news.address}/slow"
    )
    work.wait_for(lambda: news.hits["/slow"] > 1)
    assert "interrupted" in interrupt_twice(work, process)


def test_hacker_news(work, news):
    news.items = {
        11: {"id": 11, "title": "A link", "url": f"{news.address}/plain/1", "score": 90},
        12: None,
        13: {"id": 13, "dead": True, "url": f"{news.address}/plain/2"},
        14: {"id": 14, "deleted": True},
        15: {"id": 15, "title": "Ask", "url": "", "text": "Why &amp; how?<p>Thanks.", "score": 7},
        17: {"id": 17, "title": "The same link", "url": f"{news.address}/plain/1"},
        16: {"id": 16, "title": "Past the limit", "url": f"{news.address}/plain/3"},
    }
    work.run("crawl", "hackernews", base_url=news.address, limit=6)
    news.items[11]["score"] = 95
    work.run("crawl", "hackernews", base_url=news.address, limit=6)
    stories = work.sql("SELECT rank, score, item_id, content FROM articles ORDER BY rank")
    assert [story[:3] for story in stories] == [(1, 95, 11), (5, 7, 15)]
    assert stories[1][3] == "Why & how?\n\nThanks."
    assert news.hits["/plain/1"] == 1


def test_a_page_that_overruns_is_stopped_and_the_next_is_read():
    async def scenario():
        pool, endless = (
            Workers("crawlsuite.articles.reading.page", 2),
            b"<p>Some words, and more.</p>" * 400_000,
        )
        with pytest.raises(ReadingFailed, match=r"took over 0\.01 s"):
            await pool.call(0.01, "read_page", endless, "text/html", "http://a.test/")
        return await pool.call(30, "read_fragment", "Still here")

    assert asyncio.run(scenario()) == "Still here"


def test_a_second_ctrl_c_ends_the_wait_for_a_challenge(work, news):
    async def closed(request):
        return web.Response(text=wall("cloudflare-challenge"), status=403, content_type="text/html")

    paths = [f"/guarded/{number}" for number in range(4)]
    news.odd.update(dict.fromkeys(paths, closed))
    urls = " ".join(news.address + path for path in paths)
    process = work.start("crawl", "articles", "-s", "ARTICLE_TIMEOUT=600", urls=urls)
    work.wait_for(lambda: any(news.hits[path] > 1 for path in paths))
    assert "interrupted" in interrupt_twice(work, process)


def test_reading_outlives_killed_workers():
    async def scenario():
        before, pool = (
            set(multiprocessing.active_children()),
            Workers("crawlsuite.articles.reading.page", 2),
        )
        await pool.call(30, "read_fragment", "Ready")
        killed = set(multiprocessing.active_children()) - before
        for worker in killed:
            worker.kill()
        # Pebble gives the pool up, or replaces the workers if one was still warming up.
        while pool._pool.active and not set(multiprocessing.active_children()) - before - killed:
            await asyncio.sleep(0.01)
        return await pool.call(30, "read_fragment", "Still here")

    assert asyncio.run(scenario()) == "Still here"


def test_a_worker_does_not_run_the_users_script_again(work):
    script = work.folder / "unguarded.py"
    script.write_text(
        "import asyncio\nfrom crawlsuite.articles.workers import readers\n"
        "print(asyncio.run(readers().call(30, 'read_fragment', 'Once')))"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, env=work.env, timeout=60)
    assert (done.stdout, done.stderr) == (b"Once\n", b"")


def test_a_teaser_is_marked_and_tried_again(work, news):
    opening = "".join(f"<p>{text}</p>" for text in paragraphs("/plain/1")[:2])
    wall = '<div class="paywall"><p>Subscribe to continue reading.</p></div>'
    page = f"<article><h1>Harbour notes</h1>{opening}{wall}</article>"
    news.odd["/plain/1"] = answering(text=page, content_type="text/html")
    crawl(work, news, ["/plain/1"])
    assert rows(work, news, "is_teaser, error") == {"/plain/1": [1, "only a paywall's teaser"]}
    news.odd.clear()
    crawl(work, news, ["/plain/1"])
    assert rows(work, news, "is_teaser, error, language") == {"/plain/1": [0, None, "en"]}
    assert paragraphs("/plain/1")[-1] in rows(work, news, "markdown")["/plain/1"]


def test_feeds_and_sitemaps_give_each_new_story_once(work, news):
    def listing(kind, entry, entries):
        text = "".join(entry.format(news.address + path, day) for path, day in entries)
        return f"<{kind}>{text}</{kind}>"

    def publish(*paths):
        entries = [(path, "2 Mar 2026") for path in paths] + [("/plain/old", "1 Jan 2020")]
        item = "<item><link>{}</link><pubDate>{} 08:00 GMT</pubDate></item>"
        body = f"<rss>{listing('channel', item, entries)}</rss>"
        news.odd["/rss"] = answering(body=body, content_type="application/rss+xml")

    entry = "<X><loc>{}</loc><lastmod>{}</lastmod></X>"
    maps = [("/new.xml.gz", "2026-03-01"), ("/old.xml", "2020-01-01")]
    index = listing("sitemapindex", entry.replace("X", "sitemap"), maps)
    pages = listing("urlset", entry.replace("X", "url"), [("/plain/2", "2026-03-01")])
    news.odd["/index.xml"] = answering(body=index, content_type="text/xml")
    news.odd["/new.xml.gz"] = answering(body=gzip.compress(pages.encode()))
    story = "".join(f"<p>{text}</p>" for text in paragraphs("/plain/1"))
    copy = f'<link rel="canonical" href="/plain/1"><article>{story}</article>'
    news.odd["/amp"] = answering(text=copy, content_type="text/html")

    publish("/plain/1?utm_source=rss", "/amp", "/plain/2?utm_medium=x", "/plain/3")
    listed = ["/rss", "/index.xml", "/plain/1?utm_source=mail"]
    crawl(work, news, listed, since="2026-03-01")
    assert set(rows(work, news)) == {"/plain/1?utm_source=mail", "/plain/2", "/plain/3"}
    work.sql("UPDATE articles SET fetched_at = '2026-03-03 00:00:00'")

    publish("/amp", "/plain/3?utm_source=again", "/plain/4")
    crawl(work, news, listed, since="2026-03-01")
    assert set(news.hits) == {"/robots.txt", "/rss", "/index.xml", "/new.xml.gz", "/plain/4"}
    assert len(work.feed("feed.json")) == 4
    work.run("export", "articles", "-o", "new.json", "--since", "1d")
    assert [row["url"] for row in work.feed("new.json")] == [f"{news.address}/plain/4"]


def test_a_feed_that_breaks_gets_no_row_and_is_read_again(work, news):
    def publish(path):
        body = f"<rss><channel><item><link>{path}</link></item></channel></rss>"
        news.odd["/rss"] = answering(body=body, content_type="text/xml")

    publish("/plain/1")
    crawl(work, news, ["/rss"])
    news.odd["/rss"] = answering(text=f"<p>{paragraphs('/')[0]}</p>", content_type="text/html")
    assert "another page came" in crawl(work, news, ["/rss"], status=1)
    news.odd["/rss"] = answering(status=404)
    assert "HTTP 404" in crawl(work, news, ["/rss"], status=1)
    assert set(rows(work, news)) == {"/plain/1"}
    publish("/plain/2")
    crawl(work, news, ["/rss"])
    assert set(rows(work, news)) == {"/plain/1", "/plain/2"}


def test_a_whole_story_is_not_dropped_as_a_copy_of_its_teaser(work, news):
    story = [f"<p>{text}</p>" for text in paragraphs("/paid")]
    teaser = f"<article>{''.join(story[:2])}<p>Subscribe to continue reading.</p></article>"
    whole = f'<link rel="canonical" href="/paid"><article>{"".join(story)}</article>'
    feed = f"<rss><channel><item><link>{news.address}/amp</link></item></channel></rss>"
    news.odd["/paid"] = answering(text=teaser, content_type="text/html")
    news.odd["/amp"] = answering(text=whole, content_type="text/html")
    news.odd["/rss"] = answering(body=feed, content_type="application/rss+xml")
    crawl(work, news, ["/paid"])
    crawl(work, news, ["/rss"])
    assert rows(work, news, "is_teaser") == {"/paid": 1, "/amp": 0}


def test_a_json_feed_gives_its_stories(work, news):
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "/plain/1"}]}
    news.odd["/feed"] = answering(text=json.dumps(feed), content_type="application/feed+json")
    crawl(work, news, ["/feed"])
    assert rows(work, news) == {"/plain/1": "fetch"}

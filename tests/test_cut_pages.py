"""A page that is cut off just after `<meta`, with no charset, makes Scrapy's decoder panic."""

import gzip
import os
import sys

import pytest
from aiohttp import web

from crawlsuite.articles import read_article
from crawlsuite.demo.news import News
from crawlsuite.extract.sitemaps import read_sitemap
from tests.fetching.harness import Site, crawl

CUT = b"<html><head><title>Tea</title><META"


@pytest.mark.parametrize(
    ("spider", "arguments"),
    [
        ("store", {"url": "{}"}),
        ("store", {"urls": "{}/tea"}),
        ("attorneys", {"city": "Chicago, IL", "base_url": "{}"}),
        ("articles", {"urls": "{}/tea"}),
        ("hackernews", {"base_url": "{}"}),
    ],
)
def test_a_crawl_ends_and_says_that_it_got_nothing(work, spider, arguments):
    async def site(request):
        return web.Response(body=CUT, content_type="text/html")

    address = work.serve(site)
    arguments = {name: value.format(address) for name, value in arguments.items()}
    output = work.run("crawl", spider, "-s", "BROWSERS=0", status=1, **arguments)
    assert "panic" not in output


def test_the_browser_opens_it(work):
    site = Site({"/": lambda _: web.Response(body=CUT, content_type="text/html")})
    (outcome,) = crawl((work.serve(site), {"render": True})).outcomes
    assert b"<title>Tea</title>" in outcome.body


def test_any_other_panic_fails_only_its_article(work):
    (work.folder / "faulty.py").write_text(
        "class Panics:\n"
        "    def process_response(self, request, response):\n"
        "        if request.url.endswith('/1'):\n"
        "            raise BaseException('a panic')\n"
        "        return response\n"
    )
    work.env["PYTHONPATH"] = os.pathsep.join([str(work.folder), *sys.path])
    address, setting = work.serve(News()), 'DOWNLOADER_MIDDLEWARES={"faulty.Panics": 500}'
    work.run("crawl", "articles", "-s", setting, urls=f"{address}/plain/1 {address}/plain/2")
    assert work.column("SELECT method FROM articles ORDER BY url") == ["none", "fetch"]


def test_the_readers_of_bytes_take_it():
    assert read_article(CUT).title == "Tea"
    assert read_sitemap(gzip.compress(CUT), "https://a.test/sitemap.xml.gz") is None

"""Each fault ends in the right data, or in a clear message and exit 1, and loses nothing."""

import asyncio
import resource
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing, suppress

import psutil
import pytest
from aiohttp import web

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.shops import Shop
from tests.conftest import halfway

ROWS = "SELECT id, name, sku, price FROM products ORDER BY id"
IMPATIENT = ("RETRY_TIMES=1", "BACKOFF_BASE=0.01", "DOWNLOAD_MAXSIZE=2000000")


async def begun(request, **headers):
    response = web.StreamResponse(headers={"Content-Type": "text/html", **headers})
    await response.prepare(request)
    return response


async def reset(request):
    await (await begun(request)).write(b"<html><h1>")
    request.transport.abort()
    return web.Response()


async def stall(request):
    await (await begun(request)).write(b"<html><h1>")
    await asyncio.sleep(30)


async def truncated(request):
    response = await begun(request, **{"Content-Length": "5000"})
    await response.write(b'<h1 id="pagetitle">Half</h1><span class="price_value">1')
    request.transport.close()
    return response


async def endless(request):
    response = await begun(request)
    for _ in range(10_000):
        await response.write(b"<p>More</p>" * 5000)


async def bomb(request):
    body = zlib.compress(bytes(30_000_000), level=1, wbits=31)
    return web.Response(body=body, headers={"Content-Encoding": "gzip"}, content_type="text/html")


async def loop(request):
    raise web.HTTPFound(request.path)


class Faulty:
    """A shop that has been crawled once, and whose first product's page can go wrong."""

    def __init__(self, work):
        self.work, self.shop = work, Shop("gutenberg", 12)
        self.path, self.fault, self.times = self.shop.products[0].path, None, 0
        self.address = work.serve(self.site)
        self.crawl()
        self.rows = work.sql(ROWS)

    async def site(self, request):
        if self.times and request.path == self.path:
            self.times -= 1
            return await self.fault(request)
        return await self.shop(request)

    def crawl(self, *settings, status=0):
        settings += ("DOWNLOAD_TIMEOUT=3",) if self.fault is stall else ()
        words = [word for setting in (*IMPATIENT, *settings) for word in ("-s", setting)]
        output = self.work.run("crawl", "gutenberg", *words, status=status, base_url=self.address)
        assert self.work.column("SELECT processing FROM crawlers") == [0]
        assert self.work.processes() == []
        return output


@pytest.fixture
def faulty(work):
    return Faulty(work)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (reset, "cut short"),
        (stall, "timed out"),
        (truncated, "cut short"),
        (endless, "larger than the limit"),
        (bomb, "larger than the limit"),
        (loop, "redirect"),
    ],
)
def test_a_lasting_fault_is_named(work, faulty, fault, cause):
    faulty.fault, faulty.times = fault, 1000
    dead = faulty.shop.products.pop()
    output = faulty.crawl(status=1)
    assert cause in output
    assert faulty.path in output
    assert work.sql(ROWS) == [row for row in faulty.rows if row[2] != dead.sku]


@pytest.mark.parametrize("fault", [reset, stall, truncated])
def test_a_passing_fault_costs_nothing(work, faulty, fault):
    faulty.fault, faulty.times = fault, 1
    faulty.crawl()
    assert faulty.times == 0
    assert work.sql(ROWS) == faulty.rows


def test_a_pager_that_never_ends(work, faulty):
    async def always_a_next_page(request):
        following = int(request.query.get("page", 1)) + 1
        pager = f'<div class="module-pagination"><div class="nums"><a href="?page={following}">'
        card = f'<div class="item-title"><a href="{faulty.shop.products[0].path}">Tea</a></div>'
        faulty.shop.hits["endless"] += 1
        return web.Response(text=f"{card}{pager}{following}</a>", content_type="text/html")

    faulty.path, faulty.fault, faulty.times = "/catalog/hits/", always_a_next_page, 10**6
    assert "repeats another" in faulty.crawl(status=1)
    assert faulty.shop.hits["endless"] < 10
    assert work.sql(ROWS) == faulty.rows


def test_a_dead_proxy(work, faulty):
    assert "proxy at 127.0.0.1:1" in faulty.crawl("PROXY_URL=http://127.0.0.1:1", status=1)
    assert work.sql(ROWS) == faulty.rows


def test_a_clearance_that_expires_and_a_browser_that_is_killed(work):
    shop = Shop("gutenberg", 40)
    wall = Challenge(gate := halfway(shop), lifetime=12)
    crawl = work.start("crawl", "gutenberg", base_url=(address := work.serve(wall)))
    work.wait_for(lambda: gate.is_holding)
    browsers = work.processes("--remote-debugging-pipe")
    assert browsers
    for browser in browsers:
        with suppress(psutil.NoSuchProcess):  # It went with its parent.
            browser.kill()
    solved, gate.is_open = wall.counts["solved"], True
    work.finish(crawl)
    assert wall.counts["solved"] > solved
    assert len(work.sql(ROWS)) == len(shop.expected(address))
    work.wait_for(lambda: not work.processes())


def test_a_kill_leaves_no_browser_behind(work):
    wall = Challenge(Shop("gutenberg"), seconds=10)
    crawl = work.start("crawl", "gutenberg", base_url=work.serve(wall))
    work.wait_for(lambda: wall.counts["challenged"] > 1)
    crawl.kill()
    work.wait_for(lambda: not work.processes())


def test_a_locked_database_is_waited_for(work, faulty):
    with closing(sqlite3.connect(work.database, check_same_thread=False)) as hub:

        async def lock_for_a_while(request):
            hub.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(2, hub.rollback)
            return await faulty.shop(request)

        faulty.fault, faulty.times = lock_for_a_while, 1
        faulty.shop.products[0].price = 1234
        faulty.crawl()
    assert 1234 in work.column("SELECT price FROM products")


@pytest.mark.slow
def test_a_database_that_stays_locked(work, faulty):
    with closing(sqlite3.connect(work.database)) as hub:
        hub.execute("BEGIN IMMEDIATE")
        assert "database is locked" in faulty.crawl(status=1)
    assert work.sql(ROWS) == faulty.rows


def test_a_full_disk(work, faulty):
    address = work.serve(Shop("rusteaco", 1500))
    room = work.database.stat().st_size + 200_000
    crawl = subprocess.run(
        [sys.executable, "-m", "crawlsuite", "crawl", "rusteaco", "-a", f"base_url={address}"],
        cwd=work.folder,
        env=work.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert crawl.returncode == 1
    assert "could not write to the database" in crawl.stderr
    assert "Traceback" not in crawl.stderr
    assert work.column("PRAGMA integrity_check") == ["ok"]
    assert work.sql(ROWS)[: len(faulty.rows)] == faulty.rows
    work.run("crawl", "rusteaco", base_url=address)
    assert work.last_run()["status"] == "complete"

"""Runs a real crawl of some URLs in a process of its own, and reports what the spider saw."""

import multiprocessing
import socket
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from time import monotonic, sleep

import psutil
from aiohttp import web
from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from crawlsuite.middlewares.errors import describe
from crawlsuite.middlewares.robots import robots_rules
from tests.conftest import PATIENCE

WALLS = Path(__file__).parents[2] / "fixtures" / "blocks"

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "crawlsuite.middlewares.handler"])


@dataclass
class Outcome:
    status: int | None = None
    url: str = ""
    body: bytes = b""
    flags: list = field(default_factory=list)
    error: str | None = None
    reason: str = ""


@dataclass
class Crawl:
    outcomes: list
    stats: dict
    log: str
    lookups: list
    modules: set
    sitemaps: list

    @property
    def errors(self):
        return [outcome.error for outcome in self.outcomes]

    @property
    def is_quiet(self):
        return not any(word in self.log for word in ("WARNING", "ERROR", "Traceback"))


class Site:
    """Answers from `routes`, a function or a text for each path, and remembers its visitors."""

    def __init__(self, routes=None):
        self.routes = {"/robots.txt": lambda _: web.Response(status=404), **(routes or {})}
        self.requests = []
        self.times = []

    async def __call__(self, request):
        self.requests.append(request)
        self.times.append(monotonic())
        route = self.routes.get(request.path, f"<p>page {request.path}</p>")
        answer = html(route) if isinstance(route, str) else route(request)
        return answer if isinstance(answer, web.StreamResponse) else await answer

    @property
    def paths(self):
        return [request.path for request in self.requests]


class Busy:
    """An extension that holds the crawl up just as a page starts to run, as a callback might."""

    def __init__(self):
        from crawlsuite.middlewares.browser.tab import Tab

        async def run_and_stall(*arguments, run=Tab._run):
            await run(*arguments)
            sleep(0.7)

        Tab._run = run_and_stall


def html(text, status=200, **headers):
    return web.Response(text=text, status=status, content_type="text/html", headers=headers)


def redirect(location):
    return lambda _: web.Response(status=302, headers={"Location": location})


def cookie_gate(request):
    if "seen" in request.cookies:
        return html("welcome")
    return html("", 302, **{"Location": request.path, "Set-Cookie": "seen=1"})


def wall(name):
    return (WALLS / f"{name}.html").read_text()


def pages(url, count):
    return [f"{url}/{number}" for number in range(count)]


def crawl(*targets, named=None, wanted=None, kill=None, **settings):
    """A target is a URL or (URL, meta). Host names ending in .test resolve to loopback.

    The spider wants only its first `wanted` pages. After two pages, it kills its own `kill`:
    "browser" or "driver".
    """
    targets = [target if isinstance(target, tuple) else (target, {}) for target in targets]
    named = [url for url, _ in targets] if named is None else named
    receiver, sender = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_run, args=(sender, targets, named, wanted, kill, settings))
    process.start()
    sender.close()
    try:
        assert receiver.poll(PATIENCE), "the crawl hangs"
        return receiver.recv()
    finally:
        process.kill()
        process.join()


class _Spider(Spider):
    name = "fetching"

    async def start(self):
        for number, (url, meta) in enumerate(self.targets):
            meta = {**meta, "number": number}
            yield Request(url, self.saw, errback=self.missed, meta=meta, dont_filter=True)

    def still_wanted(self, request):
        return self.wanted is None or len(self.outcomes) < self.wanted

    async def saw(self, response):
        outcome = Outcome(response.status, response.url, response.body, response.flags)
        self.outcomes[response.meta["number"]] = outcome
        if self.kill and len(self.outcomes) == 2:
            _kill_own(self.kill)
        self.sitemaps = (await robots_rules(self.crawler, response.url)).sitemaps

    def missed(self, failure):
        outcome = Outcome(error=failure.type.__name__, reason=describe(failure.value))
        self.outcomes[failure.request.meta["number"]] = outcome


def _kill_own(part):
    (driver,) = psutil.Process().children()
    for process in [driver] if part == "driver" else driver.children():
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _run(sender, targets, named, wanted, kill, overrides):
    lookups = _stay_on_loopback()
    with tempfile.NamedTemporaryFile("r") as log:
        settings = Settings()
        settings.setmodule("crawlsuite.settings", "project")
        bare = {"SPIDER_MODULES": [], "ITEM_PIPELINES": {}, "EXTENSIONS": {}, "PROXY_URL": None}
        settings.setdict({**bare, "LOG_FILE": log.name, "BACKOFF_BASE": 0.02}, "project")
        settings.setdict(overrides, "cmdline")
        process = AsyncCrawlerProcess(settings)
        crawler = process.create_crawler(_Spider)
        state = {"targets": targets, "outcomes": {}, "sitemaps": []}
        process.crawl(crawler, named_urls=named, wanted=wanted, kill=kill, **state)
        process.start()
        spider = crawler.spider
        outcomes = [spider.outcomes.get(number) for number in range(len(targets))]
        stats = crawler.stats.get_stats()
        sender.send(Crawl(outcomes, stats, log.read(), lookups, set(sys.modules), spider.sitemaps))


def _stay_on_loopback():
    """Stub the resolver, and stop any connection that would leave this machine."""
    real, lookups = socket.getaddrinfo, []

    def resolve(host, port, *args, **kwargs):
        lookups.append(host)
        address = "127.0.0.1" if host.endswith(".test") or host == "localhost" else host
        if not address.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "unknown to the stub resolver")
        return real(address, port, *args, **kwargs)

    def audit(event, args):
        is_connect = event == "socket.connect" and isinstance(args[1], tuple)
        if is_connect and not ip_address(args[1][0]).is_loopback:
            raise AssertionError(f"a test tried to reach {args[1]}")

    socket.getaddrinfo = resolve
    sys.addaudithook(audit)
    return lookups

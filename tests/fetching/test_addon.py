"""The add-on in a project that is not ours, run by Scrapy's own command."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from crawlsuite.demo.challenge import Challenge

PAGE = (Path(__file__).parents[2] / "docs/addon.md").read_text()
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
OWN_HANDLER = """
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

class Mine(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Mine"] = "1"
        return await super().download_request(request)
"""
WITH_OWN_HANDLER = 'DOWNLOAD_HANDLERS={"http": "mine.Mine"}'


async def teas(request):
    heading = "Your teas" if "X-Mine" in request.headers else "Our teas"
    return web.Response(text=f"<h1>{heading}</h1>", content_type="text/html")


@pytest.fixture
def run_example(work):
    def run(site, *settings, source=EXAMPLE):
        (work.folder / "headings.py").write_text(source)
        (work.folder / "mine.py").write_text(OWN_HANDLER)
        command = [sys.executable, "-m", "scrapy", "runspider", "headings.py", "-O", "out.jsonl"]
        command += ["-a", f"url={work.serve(site)}/", *(f"--set={s}" for s in settings)]
        done = subprocess.run(
            command, cwd=work.folder, env=work.env, capture_output=True, text=True, timeout=60
        )
        out = work.folder / "out.jsonl"
        lines = out.read_text().splitlines() if out.exists() else []
        return [json.loads(line) for line in lines], done

    return run


@pytest.mark.parametrize("settings", [(), (WITH_OWN_HANDLER,)])
def test_the_manuals_example_passes_a_challenge(run_example, settings):
    items, done = run_example(Challenge(teas), *settings)
    assert len(items) == 1, done.stderr
    assert f"    {json.dumps(items[0])}\n" in PAGE


def test_a_projects_own_handler_sends_the_plain_requests(run_example):
    items, _ = run_example(teas, WITH_OWN_HANDLER, "ROBOTSTXT_OBEY=1")
    assert items == [{"heading": "Your teas", "browser": False}]


def test_a_request_that_names_its_handler_is_blocked_and_not_sent_for_ever(run_example):
    source = EXAMPLE.replace("self.url,", 'self.url, meta={"download_handler": "mine"},')
    named = 'DOWNLOAD_HANDLERS_BY_NAME={"mine": "mine.Mine"}'
    items, _ = run_example(Challenge(teas), named, source=source)
    assert "download handler of its own" in items[0]["error"]


def test_a_failure_with_no_errback_is_logged(run_example):
    source = EXAMPLE.replace(", errback=self.missed", "")
    items, done = run_example(Challenge(teas), "BROWSERS=0", source=source)
    assert items == []
    assert re.search(r"ERROR: \S+ was not fetched: blocked .*BROWSERS is 0", done.stderr)


def test_another_reactor_is_refused(run_example):
    _, done = run_example(teas, "TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor")
    assert done.returncode == 1
    assert "The fetching add-on needs TWISTED_REACTOR" in done.stderr


@pytest.mark.parametrize("handler", ["absent.Mine", "mine.Absent"])
def test_a_handler_that_cannot_be_loaded_is_refused(run_example, handler):
    _, done = run_example(teas, WITH_OWN_HANDLER.replace("mine.Mine", handler))
    assert done.returncode == 1
    assert f"DOWNLOAD_HANDLERS cannot load {handler}" in done.stderr

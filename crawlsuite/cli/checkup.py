"""The doctor's checks. Each says what it found, or raises what is wrong and how to mend it."""

import socket
from collections.abc import Callable
from importlib.util import find_spec
from urllib.parse import urlsplit

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.nodes import Node, NodeError
from crawlsuite.matching.embedder import Embedder
from crawlsuite.middlewares.addon import ZYTE_URL
from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS, find_chromium
from crawlsuite.middlewares.proxy import clean_proxy_url
from crawlsuite.storage.database import database_url, open_database, transaction

GET_A_BROWSER = (
    "Install Chromium or Chrome, or run `python -m playwright install chromium`. "
    "BROWSER_PATH names one that is not on PATH."
)


def browser(settings: BaseSettings) -> str:
    if not settings.getint("BROWSERS"):
        return "turned off, so challenged pages are reported as blocked"
    program = find_chromium(settings["BROWSER_PATH"])
    if not program:
        raise CrawlsuiteError(f"none was found. {GET_A_BROWSER}")
    try:
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=program, args=list(LAUNCH_FLAGS))
            return f"{program}, version {chromium.version}"
    except PlaywrightError as error:
        cause = error.message.partition("\n")[0]
        raise CrawlsuiteError(f"{program} does not start: {cause}. {GET_A_BROWSER}") from None


def model(settings: BaseSettings) -> str:
    Embedder(settings["APP_EMBEDDING_MODEL"]).embed(["tea"])
    return str(settings["APP_EMBEDDING_MODEL"])


def database(settings: BaseSettings) -> str:
    try:
        open_database(settings["APP_DATABASE_URL"])
        with transaction():
            return database_url()
    except Exception as error:
        raise CrawlsuiteError(f"{error} Check APP_DATABASE_URL, and who may write there.") from None


def proxy(settings: BaseSettings) -> str:
    if not (settings["PROXY_URL"] or settings["ZYTE_SMARTPROXY_APIKEY"]):
        return "none is set, so requests come from this machine"
    url = urlsplit(
        clean_proxy_url(settings["PROXY_URL"] or settings["ZYTE_SMARTPROXY_URL"] or ZYTE_URL)
    )
    place = url.hostname, url.port or (443 if url.scheme == "https" else 80)
    try:
        socket.create_connection(place, timeout=5).close()
    except OSError as error:
        raise CrawlsuiteError(
            f"{place[0]}:{place[1]} does not answer ({error}). Check PROXY_URL."
        ) from None
    return f"{place[0]}:{place[1]} answers; its login is tried only by a crawl"


def scrapyd(settings: BaseSettings) -> str:
    urls = [url.strip() for url in settings.getlist("APP_SCRAPYD_URLS") if url.strip()]
    if not urls and not find_spec("pkg_resources"):
        raise CrawlsuiteError('it needs an older setuptools: pip install "setuptools<81"')
    findings, faults = [], []
    for node in map(Node, urls):
        try:
            findings.append(f"{node.name} has {len(node.spiders())} spiders")
        except NodeError as error:
            faults.append(str(error))
    if faults:
        raise CrawlsuiteError(f"{'; '.join(faults)}. Start it, or correct APP_SCRAPYD_URLS.")
    return "; ".join(findings) or "none is set, so the bridge starts its own"


CHECKS: list[Callable[[BaseSettings], str]] = [browser, model, database, proxy, scrapyd]

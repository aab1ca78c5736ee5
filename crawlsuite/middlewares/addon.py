"""The add-on that installs the fetching layer."""

import logging
import secrets
import string
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.middlewares.proxy import clean_proxy_url
from crawlsuite.redact import keep_secret

ZYTE_URL = "http://api.zyte.com:8011"

_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
_OURS = "crawlsuite.middlewares"
_SCRAPYS = "scrapy.downloadermiddlewares"

_MIDDLEWARES = {
    f"{_OURS}.unheard.UnheardFailures": 10,
    f"{_OURS}.guard.AddressGuard": 60,
    f"{_OURS}.dedup.Dedup": 70,
    f"{_OURS}.robots.Robots": 100,
    f"{_OURS}.blocks.BlockDetection": 540,
    f"{_OURS}.backoff.Backoff": 550,
    f"{_OURS}.builtins.StubRefresh": 580,
    f"{_OURS}.decoding.Decodable": 585,
    f"{_OURS}.builtins.Cookies": 700,
    f"{_OURS}.first_cookies.FirstCookies": 710,
    f"{_OURS}.proxy.Proxy": 750,
    f"{_OURS}.fallback.BrowserFallback": 950,
    f"{_SCRAPYS}.robotstxt.RobotsTxtMiddleware": None,
    f"{_SCRAPYS}.retry.RetryMiddleware": None,
    f"{_SCRAPYS}.redirect.MetaRefreshMiddleware": None,
    f"{_SCRAPYS}.cookies.CookiesMiddleware": None,
    f"{_SCRAPYS}.httpproxy.HttpProxyMiddleware": None,
}
_HANDLER = f"{_OURS}.handler.Handler"
_HANDLERS = {
    **dict.fromkeys(("http", "https"), _HANDLER),
    **dict.fromkeys(("data", "file", "ftp", "s3")),
}
DEFAULTS: dict[str, Any] = {
    "BROWSERS": 4,
    "CHALLENGE_TIMEOUT": 15,
    "BACKOFF_BASE": 0.5,
    "BACKOFF_MAX": 120,
    "RETRY_TIMES": 3,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
}
_ZYTE_DEFAULTS: dict[str, Any] = {
    "ZYTE_SMARTPROXY_ENABLED": True,
    "ZYTE_SMARTPROXY_URL": ZYTE_URL,
    "ZYTE_SMARTPROXY_PRESERVE_DELAY": True,
}


class Fetching:
    def update_settings(self, settings: BaseSettings) -> None:
        if settings.getbool("TWISTED_REACTOR_ENABLED") and settings["TWISTED_REACTOR"] != _REACTOR:
            raise CrawlsuiteError(f"The fetching add-on needs TWISTED_REACTOR = {_REACTOR!r}.")
        keep_secret({str(name): value for name, value in settings.items()})
        settings.setdict(DEFAULTS, "addon")
        # The base tables sit below whatever a project, a spider or `-s` puts in the usual ones.
        settings["DOWNLOADER_MIDDLEWARES_BASE"].update(_MIDDLEWARES, "addon")
        settings["DOWNLOAD_HANDLERS_BASE"].update(_HANDLERS, "addon")
        _wrap_own_handlers(settings)

        if not settings.getbool("REFERER_ENABLED"):
            logging.getLogger(f"{_SCRAPYS}.redirect").addFilter(_is_not_the_referer_warning)

        if proxy := settings["PROXY_URL"]:
            clean_proxy_url(proxy)  # A bad one stops the crawl before it starts.
        elif settings["ZYTE_SMARTPROXY_APIKEY"]:
            settings.setdict(_ZYTE_DEFAULTS, "addon")
            settings["DOWNLOADER_MIDDLEWARES_BASE"].set(f"{_OURS}.zyte.Zyte", 610, "addon")

        if settings["USER_AGENT"] == "random":
            alphabet = string.ascii_letters + string.digits
            agent = "".join(secrets.choice(alphabet) for _ in range(16))
            settings.set("USER_AGENT", agent, settings.getpriority("USER_AGENT") or "addon")


def _wrap_own_handlers(settings: BaseSettings) -> None:
    """A project's own handler still sends its requests. Ours stands in front, for the browser."""
    handlers = settings["DOWNLOAD_HANDLERS"]
    for scheme in ("http", "https"):
        if (own := handlers.get(scheme)) and own != _HANDLER:
            try:
                load_object(own)  # Scrapy would fail each request instead, and still exit 0.
            except (ImportError, NameError, ValueError) as error:
                raise CrawlsuiteError(f"DOWNLOAD_HANDLERS cannot load {own}: {error}") from None
            settings["DOWNLOAD_HANDLERS_BY_NAME"].set(f"own-{scheme}", own, "addon")
            handlers.set(scheme, _HANDLER, handlers.getpriority(scheme))


def _is_not_the_referer_warning(record: logging.LogRecord) -> bool:
    """Scrapy warns on every start when no Referer is sent, though that is a choice."""
    return "Referer header handling" not in str(record.msg)

"""Sends requests through PROXY_URL."""

from typing import Self
from urllib.parse import quote, unquote, urlparse
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.middlewares.origins import DEFAULT_PORTS


def clean_proxy_url(text: str) -> str:
    """Accept a proxy as people paste it: with no scheme, or with a password left unescaped."""
    scheme, _, rest = text.strip().rpartition("://")
    login, at, address = rest.rpartition("@")
    login = ":".join(quote(unquote(part), safe="") for part in login.split(":", 1))
    cleaned = f"{scheme.lower() or 'http'}://{login}{at}{address.rstrip('/')}"
    try:
        url = urlparse(cleaned)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return cleaned
    except ValueError:
        pass
    raise CrawlsuiteError("PROXY_URL must look like http://user:password@host:port (or https).")


def uses_proxy(settings: BaseSettings) -> bool:
    """Whether crawls hide this machine's address, in any of the three ways."""
    is_inherited = settings.getbool("HTTPPROXY_ENABLED") and getproxies().keys() & DEFAULT_PORTS
    return bool(settings["PROXY_URL"] or settings["ZYTE_SMARTPROXY_APIKEY"] or is_inherited)


class Proxy(HttpProxyMiddleware):
    """Without PROXY_URL, the environment's `http_proxy` and `https_proxy` apply as in Scrapy."""

    url: str | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        configured = crawler.settings["PROXY_URL"]
        if not configured and not crawler.settings.getbool("HTTPPROXY_ENABLED"):
            raise NotConfigured
        middleware = cls(crawler.settings["HTTPPROXY_AUTH_ENCODING"])
        middleware.url = configured and clean_proxy_url(configured)
        return middleware

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if self.url:
            request.meta.setdefault("proxy", self.url)
        super().process_request(request)

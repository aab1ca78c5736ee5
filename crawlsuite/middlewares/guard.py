"""Keeps a crawl away from private addresses that the user did not name."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from time import monotonic
from typing import Self
from urllib.parse import urljoin, urlparse

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlsuite.middlewares.errors import Refused
from crawlsuite.middlewares.origins import DEFAULT_PORTS, endpoint

_CARRYING_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))
_LOOKUP_LIFETIME = 60
_PROXIED_LOOKUP_TIMEOUT = 2


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _CARRYING_IPV4):
            ip = ip_address(ip.packed[-4:])
        elif ip.is_site_local or ip.is_reserved:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class AddressGuard:
    """Checks schemes as a middleware, and addresses for whoever opens a connection.

    Connections go to the very addresses that were checked, so a second lookup cannot differ.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._named: set[tuple[str, int]] = set()
        self._named_count = 0
        self._only_loopback_named = True
        self._lookups: dict[str, tuple[float, list[str]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        _check_scheme(url.scheme)
        if not url.hostname:
            raise Refused("refused: the address has no host")
        is_start = request.meta.get("is_start_request") and "redirect_urls" not in request.meta
        if is_start and not hasattr(self._crawler.spider, "named_urls"):
            self._name(request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        if 300 <= response.status < 400 and (location := response.headers.get("Location")):
            _check_scheme(urlparse(urljoin(request.url, location.decode("latin-1"))).scheme)
        return response

    async def addresses(self, host: str, port: int) -> list[str]:
        """The addresses of `host` that may be connected to."""
        found = await self._look_up(host)
        if not found:
            self._lookups.pop(host, None)  # A retry asks again.
            raise CannotResolveHostError(host)
        return self._permitted(host, port, found)

    async def check_proxied(self, host: str, port: int) -> None:
        """A proxy picks the address, so none may be private. It may know names that we do not."""
        found = await self._look_up(host, _PROXIED_LOOKUP_TIMEOUT)
        for address in found:
            self._permitted(host, port, [address])

    async def _look_up(self, host: str, timeout: float | None = None) -> list[str]:
        expires, found = self._lookups.get(host, (0, []))
        if monotonic() > expires:
            found = []
            with suppress(OSError, UnicodeError):
                async with asyncio.timeout(timeout):
                    answers = await asyncio.to_thread(
                        socket.getaddrinfo, host, None, type=socket.SOCK_STREAM
                    )
                found = [str(answer[4][0]) for answer in answers]
            self._lookups[host] = (monotonic() + _LOOKUP_LIFETIME, found)
        return found

    def _permitted(self, host: str, port: int, found: list[str]) -> list[str]:
        self._read_named_urls()
        if (host, port) in self._named:
            return found
        # A crawl of nothing but this machine may move between its ports.
        is_local = bool(self._named) and self._only_loopback_named
        permitted = [ip for ip in found if is_public(ip) or (is_local and _is_loopback(ip))]
        if not permitted:
            self._crawler.stats.inc_value("guard/refused")
            raise Refused(f"refused: {host}:{port} is a private address that you did not name")
        return permitted

    def _read_named_urls(self) -> None:
        urls = getattr(self._crawler.spider, "named_urls", ())
        if len(urls) != self._named_count:
            self._named_count = len(urls)
            for url in urls:
                self._name(url)

    def _name(self, url: str) -> None:
        with suppress(ValueError):  # A malformed URL names nothing.
            host, port = endpoint(urlparse(url))
            self._named.add((host, port))
            if port == DEFAULT_PORTS["http"]:
                self._named.add((host, DEFAULT_PORTS["https"]))
            self._only_loopback_named &= _is_loopback(host)


def _check_scheme(scheme: str) -> None:
    if scheme not in DEFAULT_PORTS:
        raise Refused(f"refused: only http and https are fetched, not {scheme[:20]}:")

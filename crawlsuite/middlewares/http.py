"""Plain HTTP, through Scrapy's aiohttp handler.

The handler has no public way to take a connector, so this module, and no other, builds on private
names of Scrapy. tests/test_private_names.py lists them. The address guard uses only aiohttp's
public hooks.
"""

import socket
from typing import NoReturn
from urllib.parse import urlparse

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import (
    AiohttpDownloadHandler,
    _ClientResponse,
    _TCPConnector,
)
from scrapy.core.downloader.handlers._base_streaming import BaseStreamingDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadConnectionRefusedError, DownloadFailedError
from scrapy.http import Headers, Response
from scrapy.utils._ssl import _make_ssl_context
from zlib_ng import zlib_ng

from crawlsuite.middlewares.errors import FetchError, ProxyError, TooLarge, proxy_refusal
from crawlsuite.middlewares.guard import AddressGuard
from crawlsuite.middlewares.proxy import clean_proxy_url

_DECODED = (b"gzip", b"deflate", b"br", b"zstd")
_LONGEST_HEADER = 64 * 1024

aiohttp.set_zlib_backend(zlib_ng)  # Inflates pages about twice as fast.


class _GuardHooks(AbstractResolver):
    """The guard as aiohttp's resolver, so that connections go to the addresses that it checked."""

    def __init__(self, guard: AddressGuard) -> None:
        self.guard = guard

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self.guard.addresses(host, port)
        ]

    async def check(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """A client middleware, since no resolver is asked about a host that is an IP address."""
        await self.guard.addresses(request.url.raw_host or "", request.url.port or 0)
        return await send(request)

    async def close(self) -> None:
        """It holds nothing."""


class HttpClient(AiohttpDownloadHandler):
    """Decompresses as it reads, and connects only where `guard` permits.

    The client that talks to the user's proxy has no guard.
    """

    experimental = False

    def __init__(self, crawler: Crawler, guard: AddressGuard | None) -> None:
        # The parent would open a session that takes neither our connector nor our options.
        BaseStreamingDownloadHandler.__init__(self, crawler)
        self._ssl_context = _make_ssl_context(crawler.settings)
        self._resolver = None
        self._fail_on_dataloss_warned = True  # The errback reports it.
        hooks = _GuardHooks(guard) if guard else None
        connector = _TCPConnector(
            local_addr=self._bind_address,
            limit=self._pool_size_total,
            keepalive_timeout=self._keepalive_timeout or None,
            force_close=not self._keepalive_timeout,
            resolver=hooks or aiohttp.ThreadedResolver(),
            use_dns_cache=not hooks,  # The guard has its own.
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            middlewares=[hooks.check] if hooks else [],
            cookie_jar=aiohttp.DummyCookieJar(),
            response_class=_ClientResponse,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )

    async def download_request(self, request: Request) -> Response:
        try:
            response = await super().download_request(request)
        except (DownloadConnectionRefusedError, DownloadFailedError) as error:
            if clearer := _clearer(error.__cause__, request):
                raise clearer from None
            raise
        if response.status == 407 and request.meta.get("proxy"):
            raise proxy_refusal(response.status)
        return response

    def _extract_proxy_url_with_creds(self, request: Request) -> str | None:
        # Scrapy leaves a slash in the password unescaped, which breaks the URL.
        url = super()._extract_proxy_url_with_creds(request)
        return url and clean_proxy_url(url)

    @staticmethod
    def _extract_headers(response: _ClientResponse) -> Headers:
        headers = Headers(response.raw_headers)
        if (headers.get(b"Content-Encoding") or b"").lower() in _DECODED:
            del headers[b"Content-Encoding"]
        return headers

    @staticmethod
    def _cancel_maxsize(size: int, limit: int, request: Request, *, expected: bool) -> NoReturn:
        raise TooLarge(limit)


def _clearer(cause: BaseException | None, request: Request) -> Exception | None:
    """Scrapy reports all of these as a failure to connect to the site."""
    if isinstance(cause, aiohttp.ClientConnectorCertificateError):
        detail = getattr(cause.certificate_error, "verify_message", "")
        return FetchError(f"the TLS certificate is not trusted: {detail}")
    if isinstance(cause, aiohttp.ClientSSLError):
        return DownloadFailedError(f"no TLS handshake ({getattr(cause.os_error, 'reason', '')})")
    if isinstance(cause, aiohttp.ClientHttpProxyError):
        return proxy_refusal(cause.status)
    proxy = request.meta.get("proxy")
    if isinstance(cause, aiohttp.ClientConnectorError) and proxy:
        address = urlparse(proxy)
        if cause.host == address.hostname and address.port in (None, cause.port):
            return ProxyError(f"the proxy at {cause.host}:{cause.port} does not answer")
    return None

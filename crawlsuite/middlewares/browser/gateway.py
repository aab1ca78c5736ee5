"""A forward proxy on loopback, and the only way out for the browser's pages.

Playwright's routes miss redirects, workers and WebSockets, and cannot see addresses. Here every
connection is checked by the address guard, and the user's proxy gets credentials that the browser
never holds. Any user of the machine can reach loopback, so a client must know the gateway's secret.
"""

import asyncio
import secrets
from asyncio import StreamReader, StreamWriter
from base64 import b64encode
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple, Self
from urllib.parse import urlparse

from scrapy import Request
from scrapy.exceptions import DownloadConnectionRefusedError

from crawlsuite.middlewares.errors import ProxyError, proxy_refusal
from crawlsuite.middlewares.guard import AddressGuard
from crawlsuite.middlewares.origins import endpoint

_END_OF_HEAD = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"keep-alive:", b"proxy-")
_LONGEST_HEAD = 256 * 1024
_ASK_FOR_LOGIN = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="crawlsuite"\r\n'
    b"Content-Length: 0\r\nConnection: close" + _END_OF_HEAD
)


class Login(NamedTuple):
    username: str
    password: str


@dataclass(frozen=True)
class Upstream:
    """The user's proxy."""

    url: str
    authorization: bytes | None

    @classmethod
    def of(cls, request: Request) -> Self | None:
        url = request.meta.get("proxy")
        return cls(url, request.headers.get("Proxy-Authorization")) if url else None


class Gateway:
    def __init__(self, guard: AddressGuard, upstream: Upstream | None) -> None:
        self._guard = guard
        self._upstream = upstream
        self.login = Login("browser", secrets.token_urlsafe(24))
        self._authorization = b"Basic " + b64encode(":".join(self.login).encode())
        self._connections: set[asyncio.Task[None]] = set()
        # All that Chromium learns of a failure is that the connection closed.
        self.failures: dict[tuple[str, int], Exception] = {}

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_LONGEST_HEAD)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            first_line, headers = await _read_head(reader)
            if not any(map(self._is_our_login, headers)):
                writer.write(_ASK_FOR_LOGIN)
                return
            method, target, _ = first_line.decode("latin-1").split(" ")
            destination = endpoint(urlparse(f"//{target}" if method == "CONNECT" else target))
            self.failures.pop(destination, None)
            try:
                far_reader, far_writer = await self._connect(*destination)
            except Exception as error:
                self.failures[destination] = error
                return
            with closing(far_writer):
                if method == "CONNECT" and not self._upstream:
                    writer.write(b"HTTP/1.1 200 Connection established" + _END_OF_HEAD)
                    answer = _pipe(far_reader, writer)
                else:
                    far_writer.write(self._request_head(method, target, headers))
                    answer = self._answer(far_reader, writer, method, destination)
                directions = [
                    asyncio.create_task(way) for way in (answer, _pipe(reader, far_writer))
                ]
                try:
                    await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    for direction in directions:
                        direction.cancel()
                    await asyncio.gather(*directions, return_exceptions=True)

    def _is_our_login(self, header: bytes) -> bool:
        name, _, value = header.partition(b":")
        is_login = name.lower() == b"proxy-authorization"
        return is_login and secrets.compare_digest(value.strip(), self._authorization)

    async def _connect(self, host: str, port: int) -> tuple[StreamReader, StreamWriter]:
        if self._upstream:
            await self._guard.check_proxied(host, port)
            proxy = urlparse(self._upstream.url)
            host, port = endpoint(proxy)
            try:
                return await asyncio.open_connection(
                    host, port, ssl=proxy.scheme == "https", limit=_LONGEST_HEAD
                )
            except OSError:
                raise ProxyError(f"the proxy at {host}:{port} does not answer") from None
        for address in await self._guard.addresses(host, port):
            with suppress(OSError):
                return await asyncio.open_connection(address, port, limit=_LONGEST_HEAD)
        raise DownloadConnectionRefusedError(f"{host}:{port}")

    def _request_head(self, method: str, target: str, headers: list[bytes]) -> bytes:
        headers = _end_to_end(headers)
        if not self._upstream:
            target = "/" + target.split("/", 3)[-1]
        elif self._upstream.authorization:
            headers = [*headers, b"Proxy-Authorization: " + self._upstream.authorization]
        return _head(f"{method} {target} HTTP/1.1".encode("latin-1"), headers, method)

    async def _answer(
        self, reader: StreamReader, writer: StreamWriter, method: str, destination: tuple[str, int]
    ) -> None:
        status = 100
        while status < 200:
            first_line, headers = await _read_head(reader)
            status = int(first_line.split()[1])
        if status == 407 or (method == "CONNECT" and status != 200):
            self.failures[destination] = proxy_refusal(status)
            return
        writer.write(_head(first_line, _end_to_end(headers), method))
        await _pipe(reader, writer)


async def _read_head(reader: StreamReader) -> tuple[bytes, list[bytes]]:
    first_line, *headers = (await reader.readuntil(_END_OF_HEAD)).rstrip().split(b"\r\n")
    return first_line, headers


def _end_to_end(headers: list[bytes]) -> list[bytes]:
    return [line for line in headers if not line.lower().startswith(_HOP_HEADERS)]


def _head(first_line: bytes, headers: list[bytes], method: str) -> bytes:
    # Chromium would send its next request down an open connection, whichever host it is for.
    last = [] if method == "CONNECT" else [b"Connection: close"]
    return b"\r\n".join([first_line, *headers, *last]) + _END_OF_HEAD


async def _pipe(reader: StreamReader, writer: StreamWriter) -> None:
    while chunk := await reader.read(_LONGEST_HEAD):
        writer.write(chunk)
        await writer.drain()

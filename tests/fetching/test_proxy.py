import asyncio
import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from urllib.parse import urlparse

import psutil
import pytest

from crawlsuite.demo.challenge import Challenge
from crawlsuite.demo.server import serve
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.middlewares.proxy import clean_proxy_url
from crawlsuite.redact import keep_secret, redact
from tests.conftest import free_port
from tests.fetching.harness import Site, crawl, html, pages, redirect

LOGIN = "teauser:s3cr@t/word"
ZYTE_KEY = "0a1b2c3d4e5f60718293a4b5c6d7e8f9"


@contextmanager
def forward_proxy(login):
    """Yields its address, and a list of what it was asked for. It connects only to loopback."""
    asked = []

    def pump(read, sink):
        with suppress(OSError):
            while data := read(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            head = list(iter(lambda: self.rfile.readline().strip(), b""))
            if b"Proxy-Authorization: Basic " + b64encode(login.encode()) not in head:
                self.wfile.write(b"HTTP/1.1 407 No\r\nConnection: close\r\n\r\n")
                return
            method, target, _ = head[0].decode().split()
            asked.append(target)
            port = urlparse(target if "//" in target else f"//{target}").port
            with socket.create_connection(("127.0.0.1", port)) as site:
                if method == "CONNECT":
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    kept = [
                        line for line in head if not line.startswith((b"Proxy-", b"Connection"))
                    ]
                    site.sendall(b"\r\n".join([*kept, b"Connection: close\r\n\r\n"]))
                threading.Thread(target=pump, args=(self.rfile.read1, site), daemon=True).start()
                pump(site.recv, self.connection)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}", asked
        server.shutdown()


def what_it_heard(site):
    return "".join(f"{request.url} {list(request.headers.items())}" for request in site.requests)


def test_http_https_and_the_browser_all_go_through_the_proxy(self_signed):
    site = Site()
    with (
        forward_proxy(LOGIN) as (proxy, _),
        serve(Challenge(site)) as plain,
        serve(Challenge(site), tls=self_signed) as secure,
    ):
        # Only the proxy can find these hosts.
        urls = [plain.replace("127.0.0.1", "a.example"), secure.replace("127.0.0.1", "b.example")]
        result = crawl(
            *(page for url in urls for page in pages(url, 2)),
            PROXY_URL=f"http://{LOGIN}@{proxy}",
            DOWNLOAD_VERIFY_CERTIFICATES=False,
            LOG_LEVEL="DEBUG",
        )
    assert result.errors == [None] * 4
    assert result.stats["pages/rendered"] == 2
    for secret in ("teauser", "s3cr", b64encode(LOGIN.encode()).decode()):
        assert secret not in result.log + what_it_heard(site)


def test_zyte_carries_the_browser_too_and_its_key_is_not_logged():
    site = Site()
    with forward_proxy(f"{ZYTE_KEY}:") as (proxy, _), serve(Challenge(site)) as url:
        result = crawl(
            url.replace("127.0.0.1", "a.example"),
            ZYTE_SMARTPROXY_APIKEY=ZYTE_KEY,
            ZYTE_SMARTPROXY_URL=f"http://{proxy}",
            LOG_LEVEL="DEBUG",
        )
    assert result.errors == [None]
    assert ZYTE_KEY[:7] not in result.log + what_it_heard(site)
    assert result.is_quiet


def test_zyte_gets_its_own_timeout_unless_a_request_has_a_budget():
    async def slow(_):
        await asyncio.sleep(1)
        return html("at last")

    site = Site({"/": slow, "/hangs": lambda _: asyncio.sleep(60)})
    with forward_proxy(f"{ZYTE_KEY}:") as (proxy, _), serve(site) as url:
        zyte = {"ZYTE_SMARTPROXY_APIKEY": ZYTE_KEY, "ZYTE_SMARTPROXY_URL": f"http://{proxy}"}
        patient = crawl(url, (f"{url}/hangs", {"retry_budget": 0.3}), DOWNLOAD_TIMEOUT=0.3, **zyte)
    assert patient.errors == [None, "DownloadTimeoutError"]


def test_only_the_browser_may_use_its_gateway():
    """While the browser waits for a page, the test calls at the port that the crawl listens on."""
    answers, command_lines = [], []

    def call(port, target, login):
        with socket.create_connection(("127.0.0.1", port), timeout=10) as gateway:
            gateway.sendall(f"{target} HTTP/1.1\r\n{login}\r\n".encode())
            return gateway.recv(12)

    def intrude():
        sockets = []
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):  # Chromium's helpers come and go.
                command_lines.extend(process.cmdline())
                sockets += process.net_connections() if "python" in process.name() else []
        (port,) = (each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN)
        guesses = (b64encode(guess.encode()).decode() for guess in ("browser:", LOGIN))
        for login in ("", *(f"Proxy-Authorization: Basic {guess}\r\n" for guess in guesses)):
            for target in (f"GET {url}/stolen", f"CONNECT {urlparse(url).netloc}"):
                answers.append(call(port, target, login))

    async def page(_):
        await asyncio.to_thread(intrude)
        return html("tea")

    site = Site({"/page": page})
    with forward_proxy(LOGIN) as (proxy, asked), serve(site) as url:
        result = crawl((f"{url}/page", {"render": True}), PROXY_URL=f"{LOGIN}@{proxy}")
    assert result.errors == [None]
    assert answers == [b"HTTP/1.1 407"] * 6
    assert all(target.startswith("http://") and "stolen" not in target for target in asked)
    assert "--remote-debugging-pipe" in " ".join(command_lines)
    assert "browser:" not in " ".join(command_lines)


def test_a_site_that_asks_for_a_login_is_not_given_the_gateways(self_signed):
    def ask(_):
        return html("", 401, **{"WWW-Authenticate": 'Basic realm="crawlsuite"'})

    page = f"<p>{'Tea. ' * 200}</p><script src='/ask'></script>"
    site = Site({"/page": page, "/ask": ask})
    with serve(site) as plain, serve(site, tls=self_signed) as secure:
        urls = [f"{url}/{path}" for url in (plain, secure) for path in ("page", "ask")]
        meta = {"render": True, "handle_httpstatus_all": True}
        result = crawl(*((url, meta) for url in urls), DOWNLOAD_VERIFY_CERTIFICATES=False)
    assert [outcome.status for outcome in result.outcomes] == [200, 401] * 2
    assert "authorization" not in what_it_heard(site).lower()


def test_a_proxy_is_not_asked_for_a_private_address():
    with (
        forward_proxy(LOGIN) as (proxy, asked),
        serve(Site()) as private,
        serve(Site({"/": redirect(private)})) as url,
    ):
        result = crawl(url.replace("127.0.0.1", "shop.test"), PROXY_URL=f"{LOGIN}@{proxy}")
    assert result.errors == ["Refused"]
    assert all("shop.test" in target for target in asked)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_failing_proxy_is_named_and_not_bypassed(scheme):
    site = Site()
    with forward_proxy(LOGIN) as (proxy, _), serve(site) as url:
        url = url.replace("http", scheme)
        rejected = crawl(url, PROXY_URL=f"teauser:mistyped@{proxy}", LOG_LEVEL="DEBUG")
        dead = crawl(url, PROXY_URL=f"{LOGIN}@127.0.0.1:{free_port()}", LOG_LEVEL="DEBUG")
    assert "proxy rejected its credentials" in rejected.outcomes[0].reason
    assert "the proxy at 127.0.0.1" in dead.outcomes[0].reason
    assert "teauser" not in rejected.log + dead.log
    assert not site.requests


@pytest.mark.parametrize(
    "url", ["socks5://u:hidden@host:1", "http://u:hidden@host:port", "http://"]
)
def test_an_unusable_proxy_url_is_refused_without_quoting_it(url):
    with pytest.raises(CrawlsuiteError, match="PROXY_URL") as refusal:
        clean_proxy_url(url)
    assert "hidden" not in str(refusal.value)


def test_redact_masks_each_credential():
    keep_secret(
        {
            "PROXY_URL": "http://qx:p%40ss-4711@proxy.test:1",
            "CRAWLER_API_TOKEN": "token-4711",
            "APP_DATABASE_URL": "postgresql://app:db-pass-4711@db.test/app",
        }
    )
    text = "qx p%40ss-4711 p@ss-4711 token-4711 db-pass-4711 https://a:b@shop.test/@tea aqxa"
    assert redact(text) == "*** *** *** *** *** https://***@shop.test/@tea aqxa"

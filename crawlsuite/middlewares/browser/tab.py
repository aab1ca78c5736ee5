"""One reusable browser page.

Each document is caught as it arrives, through Chromium's DevTools protocol. That gives its true
status and bytes, and only a challenge, or a page that the spider wants rendered, is ever run.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Self
from urllib.parse import urldefrag

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Request as PageRequest
from scrapy import Request
from scrapy.exceptions import DownloadFailedError, DownloadTimeoutError
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from crawlsuite.extract.blocks import Block
from crawlsuite.middlewares.blocks import block_in
from crawlsuite.middlewares.browser.gateway import Login
from crawlsuite.middlewares.browser.settle import pending_data, settled_html
from crawlsuite.middlewares.errors import Blocked, FetchError, Forbidden, TooLarge

Event = dict[str, Any]
Gate = Callable[[str], Awaitable[bool]]

_CAUGHT = [
    {"resourceType": "Document", "requestStage": "Response"},
    *({"resourceType": skipped} for skipped in ("Image", "Font", "Media")),
    {"resourceType": "Document", "requestStage": "Request"},
]
_HTML = [{"name": "Content-Type", "value": "text/html"}]
_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_CHALLENGES = 5
_READ_BYTES = 1024 * 1024


@dataclass
class Visit:
    response: Response
    was_challenged: bool
    user_agent: str = ""
    set_cookies: list[str] = field(default_factory=list)


class NavigationFailed(DownloadFailedError):
    def __init__(self, url: str, reason: str) -> None:
        super().__init__(f"the browser reports {reason}")
        self.url = url


class Tab:
    def __init__(
        self, page: Page, devtools: CDPSession, frame_id: str, login: Login, allows: Gate
    ) -> None:
        self._login = login
        self._allows = allows
        self._is_rendering = False
        self.page = page
        self.visits = 0
        self._devtools = devtools
        self._frame_id = frame_id
        self._documents: asyncio.Queue[Event | Exception] = asyncio.Queue()
        self._is_blank = False
        self._challenges = 0
        devtools.on("Fetch.requestPaused", self._on_paused)
        devtools.on("Fetch.authRequired", self._on_asked_for_login)
        for ending in ("close", "crash"):
            page.on(ending, self._on_end)

    @classmethod
    async def open(cls, page: Page, login: Login, allows: Gate) -> Self:
        devtools = await page.context.new_cdp_session(page)
        tree = await devtools.send("Page.getFrameTree")
        tab = cls(page, devtools, tree["frameTree"]["frame"]["id"], login, allows)
        await devtools.send("Fetch.enable", {"patterns": _CAUGHT, "handleAuthRequests": True})
        return tab

    async def visit(self, request: Request, max_bytes: int, challenge_timeout: float) -> Visit:
        """After an exception, the tab is fit only to be closed."""
        self.visits += 1
        self._challenges, self._is_rendering = 0, False
        deadline = monotonic() + request.meta["download_timeout"]
        url, fragment = urldefrag(request.url)
        if fragment.startswith(("/", "!")):  # A route that the page's script needs.
            await self.page.goto("about:blank")  # From the same address, it would only scroll.
            url = request.url
        self._navigation = asyncio.create_task(self._navigate(url))
        try:
            async with asyncio.timeout(request.meta["download_timeout"]):
                response = await self._follow(request, max_bytes, deadline, challenge_timeout)
                await self._navigation
        except TimeoutError:
            raise DownloadTimeoutError(f"The browser took too long over {request.url}") from None
        finally:
            self._navigation.cancel()
        return Visit(response, self._challenges > 0)

    async def _follow(
        self, request: Request, max_bytes: int, deadline: float, challenge_timeout: float
    ) -> Response:
        event = await self._next_document()
        first_url = event["request"]["url"]
        while True:
            is_asked_for = (event["request"]["method"], event["request"]["url"]) == (
                "GET",
                first_url,
            )
            url = request.url if is_asked_for else event["request"]["url"]
            response = await self._read(event, url, max_bytes)
            # Scrapy follows the page's own redirects, so that robots.txt applies to each hop.
            if _is_redirect(response) and not is_asked_for:
                await self._send("Fetch.continueRequest", event)
                event = await self._next_document()
            elif block_in(response) is Block.CHALLENGE:
                self._challenges += 1
                self._is_rendering = False
                if self._challenges > _MOST_CHALLENGES:
                    raise _not_passed()
                await self._run(event, response)
                event = await self._outcome_of_challenge(
                    min(deadline, monotonic() + challenge_timeout)
                )
            elif request.meta.get("render") and _is_renderable(response):
                self._is_rendering = True
                with pending_data(self.page) as pending:
                    await self._run(event, response)
                    outcome = await self._rendered(pending, deadline)
                if isinstance(outcome, str):
                    return _with_html(response, outcome, max_bytes)
                event = outcome
            else:
                await self._discard(event)
                return response

    async def _outcome_of_challenge(self, deadline: float) -> Event:
        try:
            # A moment early, so that this is reported and not the visit's own timeout.
            async with asyncio.timeout(deadline - monotonic() - 0.05):
                return await self._next_document()
        except TimeoutError:
            raise _not_passed() from None

    async def _rendered(self, pending: set[PageRequest], deadline: float) -> str | Event:
        """The page's HTML once it settles, or the next document if it goes elsewhere first."""
        await self._navigation
        html = asyncio.create_task(settled_html(self.page, pending, deadline))
        document = asyncio.create_task(self._next_document())
        try:
            await asyncio.wait((html, document), return_when=asyncio.FIRST_COMPLETED)
            return document.result() if document.done() else html.result()
        finally:
            html.cancel()
            document.cancel()
            await asyncio.gather(html, document, return_exceptions=True)

    async def clear(self) -> None:
        """Stop a rendered page's scripts, which could otherwise navigate during the next visit."""
        if not self._is_blank:
            await self.page.goto("about:blank")
        while not self._documents.empty():
            self._documents.get_nowait()

    async def _navigate(self, url: str) -> str:
        """Chromium's name for the error, if there was one."""
        try:
            result = await self._devtools.send("Page.navigate", {"url": url})
        except PlaywrightError as error:
            self._documents.put_nowait(error)
            return ""
        reason: str = result.get("errorText", "")
        if reason and reason != "net::ERR_ABORTED":
            self._documents.put_nowait(_navigation_failure(url, reason))
        return reason

    async def _next_document(self) -> Event:
        event = await self._documents.get()
        if isinstance(event, Exception):
            raise event
        if reason := event.get("responseErrorReason"):
            await self._send("Fetch.continueRequest", event)
            raise _navigation_failure(event["request"]["url"], await self._navigation or reason)
        return event

    async def _read(self, event: Event, url: str, max_bytes: int) -> Response:
        headers = Headers([(h["name"], h["value"]) for h in event.get("responseHeaders", ())])
        headers.pop("Content-Encoding", None)
        response = Response(url, event["responseStatusCode"], headers, flags=["browser"])
        if _is_redirect(response):
            return response
        stream = (await self._send("Fetch.takeResponseBodyAsStream", event))["stream"]
        body, chunk = bytearray(), {"eof": False}
        while not chunk["eof"]:
            chunk = await self._devtools.send("IO.read", {"handle": stream, "size": _READ_BYTES})
            data = str(chunk["data"])
            body += b64decode(data) if chunk.get("base64Encoded") else data.encode()
            if 0 < max_bytes < len(body):
                raise TooLarge(max_bytes)
        await self._devtools.send("IO.close", {"handle": stream})
        kind = responsetypes.from_args(headers=headers, url=url, body=bytes(body))
        return response.replace(cls=kind, body=bytes(body))

    async def _run(self, event: Event, response: Response) -> None:
        self._is_blank = False
        await self._send(
            "Fetch.fulfillRequest",
            event,
            responseCode=response.status,
            responsePhrase="OK",
            responseHeaders=event["responseHeaders"],
            body=b64encode(response.body).decode(),
        )

    async def _discard(self, event: Event) -> None:
        if self._is_blank:
            await self._send("Fetch.failRequest", event, errorReason="Aborted")
            return
        # An empty page in its place ends the challenge's scripts and keeps the site's process.
        async with self.page.expect_event("framenavigated"):
            await self._send(
                "Fetch.fulfillRequest", event, responseCode=200, responseHeaders=_HTML, body=""
            )
        self._is_blank = True

    async def _send(self, method: str, event: Event, **parameters: Any) -> Event:
        return await self._devtools.send(method, {"requestId": event["requestId"], **parameters})

    async def _on_paused(self, event: Event) -> None:
        with suppress(Exception):  # The page may have closed, or the driver died.
            if event["resourceType"] != "Document":
                await self._send("Fetch.failRequest", event, errorReason="BlockedByClient")
            elif event["frameId"] != self._frame_id:
                await self._send("Fetch.continueRequest", event)
            elif "responseStatusCode" in event or "responseErrorReason" in event:
                self._documents.put_nowait(event)
            elif self._is_rendering and not await self._allows(event["request"]["url"]):
                self._documents.put_nowait(Forbidden())  # The page's script is going there.
            else:
                await self._send("Fetch.continueRequest", event)

    async def _on_asked_for_login(self, event: Event) -> None:
        """The gateway's login reaches Chromium through a pipe, and Chromium then remembers it.

        Playwright could give it too, but would turn the browser's cache off.
        """
        answer = {"response": "CancelAuth"}
        if event["authChallenge"].get("source") == "Proxy":
            answer = {"response": "ProvideCredentials", **self._login._asdict()}
        with suppress(Exception):
            await self._send("Fetch.continueWithAuth", event, authChallengeResponse=answer)

    def _on_end(self, _: Page) -> None:
        self._documents.put_nowait(PlaywrightError("the page closed"))


def _is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and "Location" in response.headers


def _is_renderable(response: Response) -> bool:
    return isinstance(response, HtmlResponse) and response.status == 200 and not block_in(response)


def _with_html(response: Response, html: str, max_bytes: int) -> Response:
    body = html.encode(errors="replace")
    if 0 < max_bytes < len(body):
        raise TooLarge(max_bytes)
    response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response.replace(body=body, encoding="utf-8")


def _not_passed() -> Blocked:
    return Blocked(Block.CHALLENGE, "a plain browser does not get past it")


def _navigation_failure(url: str, reason: str) -> Exception:
    if reason.startswith("net::ERR_CERT"):
        return FetchError(f"the TLS certificate is not trusted: {reason}")
    return NavigationFailed(url, reason)

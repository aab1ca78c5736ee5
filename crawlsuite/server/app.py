"""Listens on loopback, and answers only the page at the address that it has printed."""

import asyncio
import os
import secrets
import socket
from collections.abc import AsyncIterator, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from peewee import PeeweeException
from pydantic import ValidationError
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.middlewares.proxy import uses_proxy
from crawlsuite.redact import redact
from crawlsuite.server.routes import Routes

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # The page holds the rest of its policy.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def serve(settings: BaseSettings, overrides: Mapping[str, str], hub_id: int, port: int) -> None:
    """Until it is interrupted. `overrides` are the settings that its crawls get too."""
    # In the path and not a cookie, which a browser would send to every other port as well.
    token = secrets.token_urlsafe(24)
    app = make_app(Routes(settings, overrides, hub_id), token)
    if uses_proxy(settings):
        app.on_response_prepare.append(_forbid_pictures)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise CrawlsuiteError(f"Cannot listen on port {port}: {cause}. Try another.") from None
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{token}/"
    print(f"The report is at {address}\nPress Ctrl+C to stop.", flush=True)
    web.run_app(app, sock=listener, access_log=None, print=None, shutdown_timeout=2)


def make_app(routes: Routes, token: str) -> web.Application:
    async def lifetime(_: web.Application) -> AsyncIterator[None]:
        first_figures = asyncio.create_task(routes.board.version())
        yield
        first_figures.cancel()
        routes.tasks.stop()
        routes.board.close()

    app = web.Application(middlewares=[_guard(token), _explain])
    app.add_routes(routes.table())
    app.cleanup_ctx.append(lifetime)
    app.on_response_prepare.append(_add_headers)
    return app


def _guard(token: str) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.match_info.get("token", "").encode(errors="replace")
        is_our_name = request.host.partition(":")[0] in (LOOPBACK, "localhost")
        is_our_page = request.headers.get("Origin") in (None, f"http://{request.host}")
        if not (secrets.compare_digest(given, token.encode()) and is_our_name and is_our_page):
            raise web.HTTPForbidden(text="Open the whole address that `crawlsuite serve` printed.")
        return await handler(request)

    return guard


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ValidationError as error:
        first = error.errors()[0]
        where = first["loc"][0] if first["loc"] else "request"
        raise web.HTTPBadRequest(text=f"{where}: {first['msg']}") from None
    except (CrawlsuiteError, UsageError) as error:
        raise web.HTTPBadRequest(text=redact(str(error))) from None
    except PeeweeException as error:
        raise web.HTTPServiceUnavailable(text=redact(f"The database says: {error}")) from None


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


async def _forbid_pictures(_: web.Request, response: web.StreamResponse) -> None:
    """The browser would go round the proxy, and show the user's own address to the stores."""
    response.headers["Content-Security-Policy"] += "; img-src data:"

"""Serves a model site on loopback, from a thread of its own."""

import asyncio
import socket
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from ssl import SSLContext

from aiohttp import web

Site = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


@contextmanager
def serve(
    site: Site, *, host: str = "127.0.0.1", port: int = 0, tls: SSLContext | None = None
) -> Iterator[str]:
    """Yield the site's address, with no trailing slash."""
    listener = socket.create_server((host, port), backlog=1024)

    async def start() -> web.ServerRunner:
        server = web.Server(site, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener, ssl_context=tls, backlog=1024).start()
        return runner

    loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(start())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"{'https' if tls else 'http'}://{host}:{listener.getsockname()[1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()

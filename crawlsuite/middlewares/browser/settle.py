"""Decides when a page that builds itself with JavaScript is done."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Request

_POLL = 0.1
_LONGEST_WAIT = 6
_TIME_TO_READ = 0.5
# A page with next to no text is probably still waiting for it.
_ENOUGH_TEXT = 500
_QUIET_WITH_TEXT = 0.4
_QUIET_WITHOUT_TEXT = 2
_TEXT_LENGTH = "document.readyState == 'loading' ? -1 : document.body?.innerText.length ?? 0"


@contextmanager
def pending_data(page: Page) -> Iterator[set[Request]]:
    """Enter it before the page runs, since its first script may ask for data at once."""
    pending: set[Request] = set()

    def on_start(request: Request) -> None:
        if request.resource_type in ("fetch", "xhr", "script"):
            pending.add(request)

    def on_end(request: Request) -> None:
        pending.discard(request)

    listeners = {"request": on_start, "requestfinished": on_end, "requestfailed": on_end}
    for event, listener in listeners.items():
        page.on(event, listener)  # type: ignore[call-overload]
    try:
        yield pending
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)


async def settled_html(page: Page, pending: set[Request], deadline: float) -> str:
    """The HTML once the text has stopped changing and no data is on its way, or time is up."""
    changed_at, length = monotonic(), -1
    last_moment = min(changed_at + _LONGEST_WAIT, deadline - _TIME_TO_READ)
    while monotonic() < last_moment:
        previous, length = length, await _text_length(page)
        quiet = _QUIET_WITH_TEXT if length >= _ENOUGH_TEXT else _QUIET_WITHOUT_TEXT
        if pending or length < 0 or length != previous:
            changed_at = monotonic()
        elif monotonic() - changed_at >= quiet:
            break
        await asyncio.sleep(_POLL)
    return await page.content()


async def _text_length(page: Page) -> int:
    try:
        return int(await page.evaluate(_TEXT_LENGTH))
    except PlaywrightError:  # Between two documents there is nothing to ask.
        return -1

"""Keeps block pages from reaching a spider as content."""

import re
from email.utils import mktime_tz, parsedate_tz
from time import time
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawlsuite.extract.blocks import TELLING_HEADERS, Block, classify
from crawlsuite.middlewares.errors import Blocked, FetchError, describe_status

_CAPTCHA_PATH = re.compile(r"/[a-z_]*captcha(\.\w+)?(/|$)", re.IGNORECASE)
_verdicts: WeakKeyDictionary[Response, Block | None] = WeakKeyDictionary()


def block_in(response: Response) -> Block | None:
    """Several parts ask about each response, and its body is read once."""
    if response not in _verdicts:
        headers = {
            name: value.decode("latin-1").lower()
            for name in TELLING_HEADERS
            if (value := response.headers.get(name))
        }
        _verdicts[response] = classify(response.status, headers, response.body)
    return _verdicts[response]


def failure_of(response: Response) -> Exception:
    """The exception that stands for a block page or an error status."""
    block = block_in(response)
    if block is Block.ORIGIN and response.status < 400:
        return FetchError("the site's CDN reports that its server is failing")
    if block is None or block is Block.ORIGIN:
        return HttpError(response, describe_status(response))
    if block is Block.HARD:
        return Blocked(block, f"a firewall page or CAPTCHA, {describe_status(response)}")
    wait = retry_after(response)
    advice = f", and the site asks for a wait of {wait:,.0f} s" if wait else ""
    return Blocked(block, describe_status(response) + advice, wait)


def retry_after(response: Response) -> float:
    """The seconds that the response asks us to wait, or 0."""
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    moment = _timestamp(value)
    # The server's own clock is the one that its date is true by.
    now = _timestamp((response.headers.get("Date") or b"").decode("latin-1")) or time()
    return max(0, moment - now)


def _timestamp(http_date: str) -> float:
    try:
        return mktime_tz(parsed) if (parsed := parsedate_tz(http_date)) else 0
    except (ValueError, OverflowError):
        return 0


class BlockDetection:
    """Sees a response last, after the browser and the retries have had their turn."""

    def process_response(self, request: Request, response: Response) -> Response:
        if block_in(response):
            response.request = request
            raise failure_of(response)
        asked = request.meta.get("redirect_urls", [response.url])[0]
        if "captcha" not in asked.lower() and _CAPTCHA_PATH.search(urlsplit(response.url).path):
            raise Blocked(Block.HARD, "a redirect to a CAPTCHA")
        return response

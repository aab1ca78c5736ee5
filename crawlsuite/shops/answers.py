"""What a response or a failure means to a shop's crawl."""

from http import HTTPStatus

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawlsuite.middlewares.errors import Forbidden, Refused, describe
from crawlsuite.runs.spider import is_gone, is_moved_for_good
from crawlsuite.shops.crawl import Landing
from crawlsuite.shops.discovery.way import Miss

NOT_OFFERED = 400, 401, 403, 404, 405, 410


def landing_of(request: Request, url: str) -> Landing:
    return Landing(url, is_moved_for_good(request))


def validator_of(response: Response) -> str | None:
    """The header that would ask whether this page has changed."""
    for name, condition in ("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"):
        if value := response.headers.get(name):
            return f"{condition}: {value.decode('latin-1')}"
    return None


def is_not_modified(error: BaseException) -> bool:
    return _status(error) == HTTPStatus.NOT_MODIFIED


def is_loop(request: Request) -> bool:
    return bool(request.meta.get("redirect_urls", []).count(request.url) > 2)


def miss_of(error: BaseException) -> Miss:
    is_refusal = _status(error) in NOT_OFFERED or isinstance(error, Forbidden | Refused)
    return Miss(describe(error), is_gone(error), is_refusal)


def _status(error: BaseException) -> int | None:
    return error.response.status if isinstance(error, HttpError) else None

"""Logs the failures that no errback is there to hear of."""

import logging

from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from crawlsuite.middlewares.errors import Duplicate, FetchError, describe
from crawlsuite.redact import redact

logger = logging.getLogger(__name__)


class UnheardFailures:
    """Scrapy drops an `IgnoreRequest` in silence, which would hide a block from a plain spider."""

    def process_exception(self, request: Request, exception: Exception) -> None:
        is_heard = request.errback or request.callback is NO_CALLBACK
        if isinstance(exception, FetchError) and not (is_heard or isinstance(exception, Duplicate)):
            logger.error("%s was not fetched: %s", redact(request.url), describe(exception))

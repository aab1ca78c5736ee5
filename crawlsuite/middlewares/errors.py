"""Why a page was not fetched, in words for the person who ran the crawl."""

from http.client import responses

from scrapy.exceptions import (
    CannotResolveHostError,
    DecompressionError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawlsuite.extract.blocks import Block
from crawlsuite.redact import redact


class FetchError(IgnoreRequest):
    """A final failure: it is neither retried nor logged, and its text is the reason."""


class Blocked(FetchError):
    """The site put a wall where the page should be."""

    def __init__(self, kind: Block, detail: str, retry_after: float = 0) -> None:
        super().__init__(kind, detail, retry_after)
        self.retry_after = retry_after
        self.kind = kind
        self.detail = detail

    def __str__(self) -> str:
        return f"blocked ({self.kind}): {self.detail}"


class HostDown(FetchError):
    """The whole host is failing, so this request was not sent."""


class Forbidden(FetchError):
    def __init__(self, reason: str = "forbidden by robots.txt") -> None:
        super().__init__(reason)


class Refused(FetchError):
    """The address is private, or its scheme is not http(s)."""


class Duplicate(FetchError):
    def __init__(self, reason: str = "already requested in this run") -> None:
        super().__init__(reason)


class TooLarge(FetchError):
    def __init__(self, limit: int) -> None:
        super().__init__(limit)

    def __str__(self) -> str:
        return f"the response is larger than the limit of {self.args[0]:,} bytes"


class ProxyError(OSError):
    """The user's proxy failed, and not the site. It is retried, as any OSError is."""


def proxy_refusal(status: int) -> ProxyError:
    if status == 407:
        return ProxyError("the proxy rejected its credentials (HTTP 407)")
    return ProxyError(f"the proxy would not connect to the site (HTTP {status})")


_REASONS: dict[type[BaseException], str] = {
    DownloadTimeoutError: "timed out",
    TimeoutError: "timed out",
    CannotResolveHostError: "the host name does not resolve",
    DownloadConnectionRefusedError: "could not connect",
    ResponseDataLossError: "the response was cut short or garbled",
    DecompressionError: "the response could not be decompressed",
}


def describe(exception: BaseException) -> str:
    """One short line, free of credentials, for any download failure."""
    if isinstance(exception, HttpError):
        return describe_status(exception.response)
    for kind, reason in _REASONS.items():
        if isinstance(exception, kind):
            return reason
    text = redact(str(exception)).strip().partition("\n")[0] or type(exception).__name__
    return text if isinstance(exception, IgnoreRequest | ProxyError) else f"failed: {text[:200]}"


def describe_status(response: Response) -> str:
    reason = f"HTTP {response.status} {responses.get(response.status, '')}".rstrip()
    if error := response.headers.get("Zyte-Error-Type") or response.headers.get("X-Crawlera-Error"):
        return redact(f"{reason} from Zyte ({error.decode('latin-1')[:80]})")
    return reason

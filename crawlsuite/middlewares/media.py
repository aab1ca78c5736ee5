"""Stops the download of a film or an archive as soon as it shows what it is."""

import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from crawlsuite.middlewares.errors import FetchError

_DOCUMENT = re.compile(
    r"text/(?!event-stream)|application/((xhtml|rss|atom|rdf|x-rss)\+xml|xml|(feed\+)?json|(x-)?pdf)$"
)
_UNDECLARED = re.compile(r"$|\w+/(octet-stream|force-download|x-download|download|unknown)$")
_PACKED_SITEMAP = re.compile(r"(?:\.xml|(?:sitemap|rss|atom|feed)[^/]*)\.gz(?:\?|$)")
_DOCUMENT_START = (b"%PDF", b"\xff\xfe", b"\xfe\xff")


class NotADocument(FetchError):
    pass


class DocumentsOnly:
    """For requests with `meta["documents_only"]`."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware._check_type, signals.headers_received)
        crawler.signals.connect(middleware._check_start, signals.bytes_received)
        return middleware

    def process_response(self, request: Request, response: Response) -> Response:
        kind = request.meta.pop("media_type", None)
        if "download_stopped" in response.flags and response.status < 300:
            raise NotADocument(f"not an article: {kind or 'a binary file'}")
        return response

    def _check_type(self, headers: Headers, request: Request) -> None:
        declared = (headers.get("Content-Type") or b"").decode("latin-1")
        kind = request.meta["media_type"] = declared.partition(";")[0].strip().lower()[:80]
        if _PACKED_SITEMAP.search(request.url):
            return
        request.meta["is_undeclared"] = bool(_UNDECLARED.match(kind))
        if not (request.meta["is_undeclared"] or _DOCUMENT.match(kind)):
            _stop(request)

    def _check_start(self, data: bytes, request: Request) -> None:
        is_first = request.meta.pop("is_undeclared", False)
        if is_first and b"\0" in data and not data.lstrip().startswith(_DOCUMENT_START):
            _stop(request)


def _stop(request: Request) -> None:
    if request.meta.get("documents_only"):
        raise StopDownload(fail=False)

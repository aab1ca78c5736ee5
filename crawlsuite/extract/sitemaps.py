"""Reads a sitemap or a sitemap index, gzipped or not."""

import zlib

from scrapy.utils._sitemap import Sitemap

from crawlsuite.extract.urls import is_web_url

MAX_BYTES = 64 * 1024 * 1024  # The protocol allows 50 MB.


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The sitemaps and the pages that it lists. Anything unreadable lists neither."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        sitemap = Sitemap(body)
        urls = [entry["loc"] for entry in sitemap if is_web_url(entry["loc"])]
    except (SyntaxError, zlib.error, StopIteration):
        return [], []
    return (urls, []) if sitemap.type == "sitemapindex" else ([], urls)

"""Reads a sitemap or a sitemap index, gzipped or not."""

from scrapy.utils._sitemap import Sitemap
from scrapy.utils.gz import gunzip

from crawlsuite.extract.urls import is_web_url

MAX_BYTES = 64 * 1024 * 1024  # The protocol allows 50 MB.


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The sitemaps and the pages that it lists. Anything unreadable lists neither."""
    try:
        sitemap = Sitemap(gunzip(body, max_size=MAX_BYTES) if body[:2] == b"\x1f\x8b" else body)
        urls = [entry["loc"] for entry in sitemap if is_web_url(entry["loc"])]
    except (SyntaxError, ValueError, OSError, EOFError, StopIteration):
        return [], []
    return (urls, []) if sitemap.type == "sitemapindex" else ([], urls)

"""The general reader, with the help of the platforms' files."""

from crawlsuite.extract.markup import Document
from crawlsuite.shops.page import ProductPage
from crawlsuite.shops.platforms import platform_claims
from crawlsuite.shops.reading.page import read_page


def read_any_product(html: str, url: str, use_platforms: bool = True) -> ProductPage:
    return read_document(Document(html, url), url, use_platforms=use_platforms)


def read_document(page: Document, url: str, *, use_platforms: bool) -> ProductPage:
    return read_page(page, url, platform_claims(page) if use_platforms else ())

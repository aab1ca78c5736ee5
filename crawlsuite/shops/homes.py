"""Which shop an address belongs to, however it is spelt."""

from urllib.parse import urlsplit

from w3lib.url import safe_url_string

from crawlsuite.extract.urls import site_of


def shop_key(url: str) -> str:
    """The host, and its port if that is an unusual one."""
    url = safe_url_string(url)
    host, port = site_of(url).rstrip("."), urlsplit(url).port
    return host if port in (None, 80, 443) else f"{host}:{port}"

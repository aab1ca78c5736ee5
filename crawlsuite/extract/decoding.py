"""Bytes as text, in the encoding that a browser would choose."""

from w3lib.encoding import html_encoding, html_to_unicode


def text_of_bytes(body: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, decodable(body))[1]


def encoding_of(data: bytes) -> str:
    return html_encoding(None, decodable(data))


def decodable(body: bytes) -> bytes:
    """The same page, unless it is cut off just after `<meta`. Then a space is added.

    frostwork 0.2.2, which decodes for Scrapy and w3lib, panics at that one ending.
    """
    return body + b" " if body[-5:].lower() == b"<meta" else body

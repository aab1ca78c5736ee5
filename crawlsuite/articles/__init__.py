"""The text of a list of links."""

from crawlsuite.articles.reading.outcome import Reading

__all__ = ["Reading", "read_article"]


def read_article(html: str | bytes, url: str = "") -> Reading:
    """The article in a page. `url` makes its links absolute, and is never fetched."""
    from crawlsuite.articles.reading import page  # Slow, and every crawl imports this package.

    if isinstance(html, str):
        return page.read_page(html.encode(errors="replace"), "text/html; charset=utf-8", url)
    if isinstance(html, bytes):
        return page.read_page(html, "text/html", url)
    raise TypeError(f"html must be str or bytes, not {type(html).__name__}")

"""The model shops' sitemaps."""

from html import escape


def sitemap(urls: list[str], *, is_index: bool = False) -> str:
    root, tag = ("sitemapindex", "sitemap") if is_index else ("urlset", "url")
    entries = "".join(f"<{tag}><loc>{escape(url)}</loc></{tag}>" for url in urls)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )

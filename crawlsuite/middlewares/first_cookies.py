"""Keeps a followed link from changing the visitor's state, such as the currency of later pages."""

from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response


class FirstCookies:
    """Drops the cookies that the answer to a request with `meta["dont_keep_cookies"]` sets."""

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get("dont_keep_cookies") and b"Set-Cookie" in response.headers:
            location = (response.headers.get("Location") or b"").decode("latin-1")
            asked = request.meta.get("redirect_urls", [request.url])[0]
            # A redirect back to the page that was asked for is a test of whether cookies are kept.
            if not (location and urljoin(request.url, location) == asked):
                del response.headers["Set-Cookie"]
        return response

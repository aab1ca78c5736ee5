"""Tells a page from the walls that stand in for it.

A marker in the body only earns a closer look. It counts when it is part of the page's structure,
so an article that quotes one is still an article.
"""

import re
from collections.abc import Mapping
from enum import StrEnum

from selectolax.lexbor import LexborHTMLParser


class Block(StrEnum):
    CHALLENGE = "challenge"  # A browser may get past it.
    HARD = "hard block"  # A firewall rule or a CAPTCHA.
    RATE_LIMIT = "rate limit"  # Waiting helps.
    ORIGIN = "origin error"  # The site behind the CDN is failing.


TELLING_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-dd-b")

_TOO_MANY_REQUESTS = (429, 430)  # The second is Shopify's.
_MARKERS = (
    b"_cf_chl_opt",
    b"cf-error-details",
    b"cf_captcha_kind",
    b"cf-browser-verification",
    b"captcha-delivery.com",
    b"/ddos-guard/js-challenge",
    b"/__qrator/qauth",
    b"Access Denied",
)
_CAPTCHA = '[name="cf_captcha_kind"], script[src*="captcha-delivery.com"]'
_CHALLENGE = (
    ".cf-browser-verification, #cf-browser-verification, "
    'script[src*="/.well-known/ddos-guard/js-challenge"], script[src*="/__qrator/qauth"]'
)
_CHALLENGE_SCRIPT = re.compile(r"(^|[;{}])[ \t]{0,80}(window\.|var )?_cf_chl_opt\s*=", re.MULTILINE)
_AKAMAI_REFERENCE = re.compile(r"Reference #\d+\.[0-9a-f]+\.\d+")
_RATE_LIMIT_CODE = re.compile(r"\b1015\b")
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<")

# Walls are small, or large only by what they embed, so a successful page is read at its ends.
_END_BYTES = 8 * 1024
_SMALL_PAGE_BYTES = 32 * 1024
_LARGEST_WALL_BYTES = 2 * 1024 * 1024
_LONGEST_WALL_TEXT = 2500


def classify(status: int, headers: Mapping[str, str], body: bytes) -> Block | None:
    """None for an ordinary page or an ordinary error. Header names are in lower case."""
    action = headers.get("cf-mitigated") or headers.get("x-amzn-waf-action")
    if action == "challenge":
        return Block.CHALLENGE
    if action == "captcha" or (status >= 400 and "x-dd-b" in headers):
        return Block.HARD
    if _is_suspect(status, body) and (block := _read_wall(status, body)):
        return block
    if status in _TOO_MANY_REQUESTS:
        return Block.RATE_LIMIT
    return Block.ORIGIN if 520 <= status <= 530 else None


def _is_suspect(status: int, body: bytes) -> bool:
    if len(body) > _LARGEST_WALL_BYTES or not _MARKUP.match(body):
        return False
    if status < 400 and len(body) > _SMALL_PAGE_BYTES:
        body = body[:_END_BYTES] + body[-_END_BYTES:]
    return any(marker in body for marker in _MARKERS)


def _read_wall(status: int, body: bytes) -> Block | None:
    page = LexborHTMLParser(body)
    has_captcha = page.css_matches(_CAPTCHA)
    has_challenge = page.css_matches(_CHALLENGE) or any(
        _CHALLENGE_SCRIPT.search(script.text()) for script in page.css('script:not([type*="json"])')
    )
    page.strip_tags(["script", "style"])
    text = " ".join(page.text(separator=" ").split())
    if status < 400 and len(text) > _LONGEST_WALL_TEXT:
        return None
    if has_captcha:
        return Block.HARD
    if has_challenge:
        return Block.CHALLENGE
    if page.css_matches("#cf-error-details, .cf-error-details"):
        if status >= 500 or page.css_matches("#cf-host-status"):
            return Block.ORIGIN
        is_limit = status in _TOO_MANY_REQUESTS or _RATE_LIMIT_CODE.search(text)
        return Block.RATE_LIMIT if is_limit else Block.HARD
    title = page.css_first("title")
    if title and title.text(strip=True) == "Access Denied" and _AKAMAI_REFERENCE.search(text):
        return Block.HARD
    return None

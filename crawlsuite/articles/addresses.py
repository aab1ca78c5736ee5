"""What a story's addresses say: which are one story's, and where a redirect has left it."""

import re
from urllib.parse import unquote, urlsplit

from crawlsuite.extract.urls import belongs_to, page_key, site_of

HOME, SECTION, WALL = "the site's home page", "a section's page", "a subscription or login page"

_PADDING = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?|(?:index|default|home|main)(?:\.\w+)?")
_NAMES_A_PAGE = re.compile(r"(?:^|&)(?:p|page_id|\w*id|article|story|title|name|q)=")
_WALL = re.compile(
    r"subscri(?:be|ptions?)(?:-now)?|log-?in|sign-?(?:in|up|on)|register|paywall|auth|sso"
    r"|(?:my-?)?accounts?|membership|checkout|offers?|abo|abonnements?|suscripcion(?:es)?|podpiska"
)
_SECTION = re.compile(
    r"news|blogs?|articles?|stories|archives?|latest|categor(?:y|ies)|tags?|topics?|sections?"
    r"|search|404|error|not-?found|nachrichten|actualites|noticias|novosti"
)


def story_key(url: str) -> str:
    """The same for every spelling of an address. A route after `#` names another page."""
    parts = urlsplit(url)
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"{parts.netloc.lower().removeprefix('www.')}{page_key(url)}{route}"


def is_home(url: str) -> bool:
    return not (_segments(url) or _NAMES_A_PAGE.search(urlsplit(url).query))


def name_in(url: str) -> str | None:
    """The part of a path or query that names a story. A home page's or a section's has none."""
    segments, query = _segments(url), urlsplit(url).query
    if _NAMES_A_PAGE.search(query):
        return unquote(query).lower()
    if not segments or _SECTION.fullmatch(segments[-1]) or "page" in segments[-2:-1]:
        return None
    return next((part for part in reversed(segments) if _has_slug([part])), segments[-1])


def led_astray(asked: str, landed: str, *, is_dated: bool) -> str | None:
    """Where a redirect has led, if not to the story. `is_dated` is true of the page there."""
    wanted, got = _segments(asked), _segments(landed)
    if is_home(asked) or (wanted == got and not is_home(landed)):
        return None
    if _is_wall(landed) and not _is_wall(asked):
        return WALL
    if not (belongs_to(landed, asked) or belongs_to(asked, landed)):
        # A short link may well lead to a home page. A story's own address should not.
        return HOME if is_home(landed) and (len(wanted) > 1 or _has_slug(wanted)) else None
    if is_home(landed):
        return HOME
    is_story_there = _has_slug(got) or any(re.search(r"\d{5}|^\d{1,3}$", part) for part in got)
    if is_story_there or not got or _NAMES_A_PAGE.search(urlsplit(landed).query):
        return None
    was_story = _has_slug(wanted) or re.search(r"\d", "".join(wanted) + urlsplit(asked).query)
    if not was_story or (wanted and wanted[-1] in got):
        return None
    is_shelf = (
        _SECTION.fullmatch(got[-1]) or _SECTION.fullmatch(got[0]) or got == wanted[: len(got)]
    )
    return SECTION if not is_dated or (is_shelf and _is_plain_word(got[-1])) else None


def _segments(url: str) -> list[str]:
    parts = (part for part in unquote(urlsplit(url).path).lower().split("/") if part)
    kept = (part for part in parts if not _PADDING.fullmatch(part))
    return [re.sub(r"\.(?:s?html?|php|aspx?)$", "", part) for part in kept]


def _is_wall(url: str) -> bool:
    *subdomains, _, _ = ["", *site_of(url).split(".")]
    segments = _segments(url)
    return any(map(_WALL.fullmatch, (*subdomains, *segments))) and not _has_slug(segments)


def _has_slug(segments: list[str]) -> bool:
    return any(len(re.findall(r"[^\W_]+", part)) > 2 for part in segments)


def _is_plain_word(segment: str) -> bool:
    return segment.isalnum() or bool(_SECTION.fullmatch(segment))

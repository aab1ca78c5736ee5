"""A model news site with a page for each tier, a crawler API, and Hacker News' API."""

import json
import random
from collections import Counter

from aiohttp import web

from crawlsuite.demo.challenge import Challenge

_SUBJECTS = ("The harbour board", "A local beekeeper", "The night ferry", "Our correspondent")
_DEEDS = ("has reviewed", "will soon replace", "quietly measured", "spent the winter repairing")
_OBJECTS = (
    "the old tide tables",
    "a row of beacons",
    "the east pier",
    "every chart in the archive",
)
_ASIDES = ("despite the fog", "as the council had asked", "to nobody's surprise", "at some cost")
_PAGE = """<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{head}
</head><body><nav><a href="/">Home</a> <a href="/about">About</a></nav>{body}
<footer><a href="/terms">Terms</a></footer></body></html>"""
_COOKIE_NOTICE = """<div><h1>Before you continue</h1><p>We use cookies and similar technologies to
personalise content and ads. By clicking "Accept all", you agree to our use of cookies. You can
change your consent at any time in the privacy settings.</p><button>Accept all</button></div>"""

# The method that should get each kind of page, when the crawler API is at hand.
KINDS = {
    "plain": "fetch",
    "text": "fetch",
    "shell": "browser",
    "guarded": "browser",
    "teaser": "meta",
    "consent": "crawler_api",
    "forbidden": "crawler_api",
    "missing": "none",
    "video": "none",
}


def paragraphs(path: str) -> list[str]:
    """The true text of the article at `path`."""
    rng = random.Random(path)

    def sentence() -> str:
        subject, deed, thing, aside = map(rng.choice, (_SUBJECTS, _DEEDS, _OBJECTS, _ASIDES))
        return f"{subject} {deed} {thing}, {aside}."

    return [" ".join(sentence() for _ in range(4)) for _ in range(5)]


class News:
    """A `Site` that serves /KIND/ANYTHING, and the crawler API at /crawl."""

    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.api_calls: list[tuple[str, str | None]] = []  # The URL and the Authorization header.
        self.items: dict[int, object] = {}  # Hacker News' top stories, in order.
        self._wall = Challenge(self._article)

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        self.hits[request.path] += 1
        title = _title(request.path)
        match request.path.split("/")[1:]:
            case ["plain", _]:
                return await self._article(request)
            case ["guarded" | "cdn-cgi", *_]:
                return await self._wall(request)
            case ["text", _]:
                return web.Response(text="\n\n".join(paragraphs(request.path)))
            case ["shell", _]:
                script = f"root.innerHTML = {json.dumps(_markup(request.path))}"
                return _page(title, f'<div id="root"></div><script>{script}</script>')
            case ["teaser", _]:
                head = f'<meta name="description" content="{paragraphs(request.path)[0]}">'
                return _page(title, "<p>Log in or subscribe to continue reading.</p>", head)
            case ["consent", _]:
                return _page("Before you continue", _COOKIE_NOTICE)
            case ["forbidden", _]:
                return web.Response(status=403, text="Forbidden")
            case ["video", _]:
                return web.Response(body=bytes(100_000), content_type="video/mp4")
            case ["crawl"]:
                return await self._crawler_api(request)
            case ["v0", "topstories.json"]:
                return web.json_response(list(self.items))
            case ["v0", "item", name]:
                return web.json_response(self.items.get(int(name.removesuffix(".json"))))
        return web.Response(status=404, text="Not found")

    async def _article(self, request: web.BaseRequest) -> web.Response:
        head = """<meta name="author" content="Mara Quill">
<meta property="article:published_time" content="2026-03-01T08:00:00+00:00">"""
        return _page(_title(request.path), _markup(request.path), head)

    async def _crawler_api(self, request: web.BaseRequest) -> web.Response:
        url = (await request.json())["url"]
        self.api_calls.append((url, request.headers.get("Authorization")))
        path = "/" + url.split("/", 3)[3]
        if path.startswith("/missing/"):
            return web.json_response({"success": False, "error": "no such page"})
        markdown = "\n\n".join([f"# {_title(path)}", *paragraphs(path)])
        return web.json_response({"success": True, "markdown": markdown})


def _title(path: str) -> str:
    return f"Harbour notes, part {path.rpartition('/')[2]}"


def _markup(path: str) -> str:
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs(path))
    return f"<article><h1>{_title(path)}</h1>{text}</article>"


def _page(title: str, body: str, head: str = "") -> web.Response:
    return web.Response(
        text=_PAGE.format(title=title, head=head, body=body), content_type="text/html"
    )

"""A JavaScript challenge, in the manner of Cloudflare's, to put in front of a model site."""

import random
import secrets
from collections import Counter
from math import inf

from aiohttp import web

from crawlsuite.demo.server import Site

_ANSWER_PATH = "/cdn-cgi/challenge-platform/answer"
_PAGE = """<!DOCTYPE html>
<html lang="en"><head><title>Just a moment...</title></head>
<body><noscript>Enable JavaScript and cookies to continue</noscript>
<script>
window._cf_chl_opt = {{cType: "managed", riddle: "{riddle}"}};
setTimeout(async () => {{
  const answer = [...window._cf_chl_opt.riddle].reverse().join("");
  await fetch("{path}?answer=" + answer, {{method: "POST"}});
  location.reload();
}}, {milliseconds});
</script></body></html>"""


class Challenge:
    """A site that answers with a challenge until the visitor holds a clearance cookie.

    `share` is the seeded share of URLs that are guarded. A clearance is tied to the User-Agent
    and lasts `lifetime` requests; unless `reusable`, it is honoured only from a browser. The
    challenge is sent with `status` and takes `seconds` to pass.
    `counts` holds how many requests were "challenged", "solved" and "served".
    """

    def __init__(
        self,
        site: Site,
        *,
        share: float = 1.0,
        reusable: bool = True,
        lifetime: float = inf,
        seconds: float = 0.1,
        status: int = 403,
        seed: int = 0,
    ) -> None:
        self.site = site
        self.share = share
        self.reusable = reusable
        self.lifetime = lifetime
        self.seconds = seconds
        self.status = status
        self.seed = seed
        self.counts: Counter[str] = Counter()
        self._riddle = secrets.token_hex(8)
        self._uses_left: dict[tuple[str, str], float] = {}

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path == _ANSWER_PATH:
            return self._judge_answer(request)
        if not self._guards(request.path_qs) or self._use_clearance(request):
            self.counts["served"] += 1
            return await self.site(request)
        self.counts["challenged"] += 1
        return web.Response(
            status=self.status,
            text=_PAGE.format(
                riddle=self._riddle, path=_ANSWER_PATH, milliseconds=round(self.seconds * 1000)
            ),
            content_type="text/html",
            headers={"cf-mitigated": "challenge", "Cache-Control": "no-store"},
        )

    def _guards(self, path: str) -> bool:
        return random.Random(f"{self.seed}{path}").random() < self.share

    def _use_clearance(self, request: web.BaseRequest) -> bool:
        # These headers stand in for the TLS fingerprint by which a real wall knows a browser.
        headers = request.headers
        is_browser = "Sec-Fetch-Mode" in headers or "Upgrade-Insecure-Requests" in headers
        visitor = (request.cookies.get("cf_clearance", ""), headers.get("User-Agent", ""))
        if not ((self.reusable or is_browser) and self._uses_left.get(visitor)):
            return False
        self._uses_left[visitor] -= 1
        return True

    def _judge_answer(self, request: web.BaseRequest) -> web.Response:
        if request.query.get("answer") != self._riddle[::-1]:
            return web.Response(status=400)
        self.counts["solved"] += 1
        clearance = secrets.token_hex(16)
        self._uses_left[clearance, request.headers.get("User-Agent", "")] = self.lifetime
        response = web.Response(status=204)
        response.set_cookie("cf_clearance", clearance, httponly=True)
        return response

"""A second model directory: a bar association's table of members, paged by offset or by token."""

from collections import Counter
from collections.abc import Mapping
from html import escape

from aiohttp import web

from crawlsuite.demo.directory.areas import population
from crawlsuite.demo.directory.pages import area_name, json_ld
from crawlsuite.demo.directory.people import person

ROWS = 20


class Bar:
    """Los Angeles again, in other markup. `areas`, `hits` and `faults` are as in `City`.

    With `has_tokens`, a page can only be reached by the link on the one before it.
    """

    def __init__(self, scale: float = 0.25, *, has_tokens: bool = False) -> None:
        areas = population("small", 0, scale)
        self._uuids = dict(enumerate(sorted(set().union(*areas.values())), 1000))
        numbers = {uuid: number for number, uuid in self._uuids.items()}
        self.areas = {slug: [numbers[uuid] for uuid in listed] for slug, listed in areas.items()}
        self.has_tokens = has_tokens
        self.hits: Counter[str] = Counter()
        self.faults: dict[str, int] = {}

    @property
    def people(self) -> set[int]:
        """Their numbers at the bar."""
        return set().union(*self.areas.values())

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        self.hits[request.path_qs] += 1
        if status := self.faults.get(request.path_qs):
            return web.Response(status=status)
        try:
            body = self._render(request.path, request.query)
        except (KeyError, ValueError):
            return web.Response(status=404, text="No such page")
        html = f"<!DOCTYPE html><title>The Model Bar</title><body>{body}</body>"
        return web.Response(text=html, content_type="text/html")

    def _render(self, path: str, query: Mapping[str, str]) -> str:
        if path.startswith("/member/"):
            return self._member(int(path.removeprefix("/member/")))
        if path != "/CA/los-angeles":
            raise KeyError(path)
        if "field" in query:
            return self._table(query["field"], query)
        options = (f'<option value="{slug}">{escape(area_name(slug))}' for slug in self.areas)
        return f'<form><select name="field">{"".join(options)}</select></form>'

    def _table(self, slug: str, query: Mapping[str, str]) -> str:
        listed = self.areas[slug]
        if not self.has_tokens:
            start = int(query.get("start", 0))
        else:
            start = listed.index(int(query["after"], 16)) + 1 if "after" in query else 0
        shown, more = listed[start : start + ROWS], ""
        if self.has_tokens and start + ROWS < len(listed):
            more = f'<a class="more" href="?field={slug}&amp;after={shown[-1]:x}">More</a>'
        rows = "".join(map(self._row, shown))
        return f'<p><b id="found">{len(listed)}</b> members</p><table>{rows}</table>{more}'

    def _row(self, number: int) -> str:
        who = person(self._uuids[number])
        return f"""<tr data-member="{number}"><th><a href="/member/{number}">{escape(who.name)}</a>
<td class="firm">{escape(who.firm)}<td class="phone">{who.phone}"""

    def _member(self, number: int) -> str:
        who = person(self._uuids[number])
        address = {"streetAddress": who.street, "addressLocality": "Los Angeles"}
        stated = {
            "@type": "Person",
            "name": who.name,
            "email": f"mailto:member{number}@bar.example",
            "knowsAbout": [area_name(slug) for slug, all_ in self.areas.items() if number in all_],
            "worksFor": {"@type": "LegalService", "name": who.firm, "address": address},
        }
        return f"<h1>{escape(who.name)}</h1>{json_ld(stated)}"

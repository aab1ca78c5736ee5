"""Puts the styles, the scripts and any data into one page."""

import json
from base64 import b64encode
from functools import partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from crawlsuite.reports.export import replacing
from crawlsuite.reports.queries.overview import Values

SCRIPTS = "elements", "formats", "source", "today", "history", "prices", "review", "crawls", "main"

to_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"), default=str)


def write_page(data: Values, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(render(data), encoding="utf-8")


def render(data: Values | None) -> str:
    """With no data the page is live: it asks the server that it came from."""
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies |= {"json.dumps_function": to_json, "json.dumps_kwargs": {}}
    environment.filters["digest"] = _digest
    return environment.from_string(_read("report.html")).render(
        data=data,
        style=_read("report.css"),
        script="\n".join(_read(f"{name}.js") for name in SCRIPTS),
    )


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    """How a Content Security Policy names the one script or style that it allows."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"

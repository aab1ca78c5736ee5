"""Puts the data, styles and scripts into one file."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from crawlsuite.reports.export import replacing
from crawlsuite.reports.queries.overview import Values

SCRIPTS = ("elements.js", "prices.js", "crawls.js", "main.js")


def write_page(data: Values, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(_render(data), encoding="utf-8")


def _render(data: Values) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["digest"] = _digest
    return environment.from_string(_read("report.html")).render(
        data=data, style=_read("report.css"), script="\n".join(map(_read, SCRIPTS))
    )


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    """How a Content Security Policy names the one script or style that it allows."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"

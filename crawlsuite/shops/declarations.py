"""A shop's YAML file: the same declaration that a built-in store makes in Python."""

import re
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.exceptions import UsageError
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawlsuite.config import read_yaml
from crawlsuite.extract.selectors import Selectors
from crawlsuite.runs import arguments

FOLDER = Path("config/stores")
NOT_CSS = ("page_param", "currency")


@dataclass
class Declaration:
    home: str | None = None
    concurrency: int = 4
    identity: str | None = None
    selectors: Selectors = field(default_factory=Selectors)


def read_declaration(store: str, file: str | None = None) -> Declaration:
    """From `file`, or else from the store's own in FOLDER, if it has one."""
    path = Path(file).expanduser() if file else FOLDER / f"{store}.yaml"
    if file and not path.is_file():
        raise UsageError(f"there is no selectors file {path}")
    try:
        values = read_yaml(path)
        # Selectors may stand at the top, too.
        names = [selector.name for selector in fields(Selectors)]
        pinned = {name: values.pop(name) for name in names if name in values}
        _check_names(values, [*(part.name for part in fields(Declaration)), *names])
        pinned |= dict(values.get("selectors") or {})
        _check_names(pinned, names)
        for name, css in pinned.items():
            _check_selector(name, css)
        re.compile(values.get("identity") or "")
        return Declaration(
            values.get("home") and arguments.address("home", str(values["home"])),
            arguments.count("concurrency", values.get("concurrency")) or Declaration.concurrency,
            values.get("identity"),
            Selectors(**pinned),
        )
    except SystemExit as error:
        raise UsageError(str(error)) from None
    except (UsageError, re.error, TypeError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None


def _check_names(values: dict[Any, Any], known: list[str]) -> None:
    for name in values.keys() - known:
        nearest = get_close_matches(str(name), known) or known
        raise ValueError(f"{name!r} means nothing here. Try: {', '.join(nearest)}")


def _check_selector(name: str, css: Any) -> None:
    if not isinstance(css, str):
        raise ValueError(f"{name} must be text. Put quotes around one that starts with # or [")
    try:
        if name not in NOT_CSS:
            LexborHTMLParser("").css(css)
    except SelectolaxError:
        raise ValueError(f"{name}: {css!r} is not a CSS selector") from None

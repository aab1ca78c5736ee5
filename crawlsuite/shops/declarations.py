"""A shop's YAML file: the same declaration that a built-in store makes in Python."""

import re
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import UsageError
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawlsuite.config import read_yaml
from crawlsuite.extract.selectors import Selectors
from crawlsuite.runs import arguments

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

FOLDER = Path("config/stores")
NOT_CSS = ("page_param", "currency")
SELECTOR_NAMES = [selector.name for selector in fields(Selectors)]


@dataclass
class Declaration:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    home: str | None = None
    concurrency: int = field(default=4, metadata={"ge": 1})
    identity: str | None = None
    selectors: Selectors = field(default_factory=Selectors)

    def __post_init__(self) -> None:
        self.home = self.home and arguments.address("home", self.home)
        re.compile(self.identity or "")
        for name, css in asdict(self.selectors).items():
            try:
                if css is not None and name not in NOT_CSS:
                    LexborHTMLParser("").css(css)
            except SelectolaxError:
                raise UsageError(f"{name}: {css!r} is not a CSS selector") from None


def read_declaration(store: str, file: str | None = None) -> Declaration:
    """From `file`, or else from the store's own in FOLDER, if it has one."""
    path = Path(file).expanduser() if file else _own_file(store)
    if file and not path.is_file():
        raise UsageError(f"there is no selectors file {path}")
    try:
        values = read_yaml(path)
        return _validate(values) if values else Declaration()
    except SystemExit as error:
        raise UsageError(str(error)) from None
    except (UsageError, re.error) as error:
        raise UsageError(f"{path}: {error}") from None


def keep_declaration(store: str, file: str) -> str | None:
    """Make `file` the store's own if it has none, or a refresh would misread what this has pinned.

    Returns a note for the account.
    """
    own = _own_file(store)
    try:
        given = Path(file).expanduser().read_bytes()
        if own.exists():
            return None if own.read_bytes() == given else f"Later crawls use {own}, not {file}."
        own.parent.mkdir(parents=True, exist_ok=True)
        own.write_bytes(given)
    except OSError as error:
        return f"Later crawls need {file} as {own}, and it could not be copied: {error.strerror}."
    return f"{file} was copied to {own}, which later crawls use."


def _own_file(store: str) -> Path:
    return FOLDER / f"{store}.yaml"


def _validate(values: dict[Any, Any]) -> Declaration:
    from pydantic import TypeAdapter, ValidationError

    at_the_top = {name: values.pop(name) for name in SELECTOR_NAMES if name in values}
    given = {name: value for name, value in values.items() if value is not None}
    if isinstance(nested := given.get("selectors", {}), dict):
        # To YAML, an unquoted #id is a comment. It leaves None, which must not pass for "unset".
        pinned = (at_the_top | nested).items()
        given["selectors"] = {name: ... if css is None else css for name, css in pinned}
    try:
        return TypeAdapter(Declaration).validate_python(given)
    except ValidationError as error:
        raise UsageError(_explain(error.errors()[0])) from None


def _explain(error: "ErrorDetails") -> str:
    *parents, name = map(str, error["loc"])
    if error["type"] in ("unexpected_keyword_argument", "invalid_key"):
        known = SELECTOR_NAMES + ([] if parents else [part.name for part in fields(Declaration)])
        nearest = get_close_matches(name, known) or known
        return f"{name!r} means nothing here. Try: {', '.join(nearest)}"
    if error["type"] == "string_type":
        return f"{name} must be text. Put quotes around one that starts with # or ["
    if name == "selectors":
        return "selectors must hold `name: selector` lines"
    return f"{name}: {error['msg'].replace('Input', 'it')}, not {error['input']!r}"

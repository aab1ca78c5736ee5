"""Checks a command line and its settings. Scrapy would fail late, or take a typo in silence."""

import gc
import logging
import re
import sys
import tempfile
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings, default_settings

from crawlsuite.extract.currencies import currency_code
from crawlsuite.middlewares.addon import DEFAULTS
from crawlsuite.settings import options

_COUNT = re.compile("CONCURRENT_|_TIMES$|COUNT$|SIZE$")  # Others, such as delays, take fractions.
_DEFAULTS: dict[str, Any] = {
    **{name: value for name, value in vars(default_settings).items() if name.isupper()},
    **DEFAULTS,
    **options,
}


def check_call(args: list[str], settings: Settings) -> None:
    if unknown := [word for word in args if word.startswith("-") and word[1:2].strip("0123456789")]:
        raise UsageError(f"There is no option {unknown[0]}. `--help` lists them.")
    level = settings["LOG_LEVEL"]
    level = logging.getLevelName(level) if isinstance(level, int) else str(level).upper()
    if level not in logging.getLevelNamesMapping():
        raise UsageError(f"The log level must be DEBUG, INFO, WARNING or ERROR, not {level}.")
    settings.set("LOG_LEVEL", level, settings.getpriority("LOG_LEVEL") or 0)
    if not str(settings["BROWSERS"]).isdecimal():
        raise UsageError(f"BROWSERS must be a whole number, not {settings['BROWSERS']!r}.")
    if settings["APP_CURRENCY"] and not currency_code(str(settings["APP_CURRENCY"])):
        raise UsageError(f"APP_CURRENCY is a code such as USD, not {settings['APP_CURRENCY']!r}.")
    if settings["LOG_FILE"]:
        check_writable(Path(settings["LOG_FILE"]))
    for name in map(str, settings):
        if (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["project"]:
            _check_setting(name, settings)


def collect_less() -> None:
    """By default, garbage collections walk all that has been imported, several times a page."""
    gc.freeze()
    gc.set_threshold(20_000)


def check_writable(path: Path) -> None:
    """Its folder is made if need be. A device or a pipe is taken on trust."""
    try:
        if path.is_file() or path.is_dir():
            path.open("ab").close()
        elif not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None


def _check_setting(name: str, settings: Settings) -> None:
    if name not in _DEFAULTS:  # It may be an extension's own, so this is no error.
        for spelling in (name.upper(), f"APP_{name.upper()}"):
            if near := get_close_matches(spelling, _DEFAULTS, 1, cutoff=0.9):
                print(f"warning: {name} is no setting. Did you mean {near[0]}?", file=sys.stderr)
                return
    elif isinstance(default := _DEFAULTS[name], int | float) and settings[name] is not None:
        is_switch = isinstance(default, bool)
        try:
            settings.getbool(name) if is_switch else settings.getfloat(name)
            if _COUNT.search(name) and not is_switch:
                settings.getint(name)
        except (TypeError, ValueError):
            kind = (
                "True or False" if is_switch else f"a {'whole ' * bool(_COUNT.search(name))}number"
            )
            raise UsageError(f"{name} must be {kind}, not {settings[name]!r}.") from None

"""Finds the user's spiders in the working folder, beside ours."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from inspect import getmodulename
from pathlib import Path

from scrapy.settings import BaseSettings, Settings
from scrapy.spiderloader import SpiderLoader

from crawlsuite.errors import CrawlsuiteError

_INSTALLED_IN = Path(__file__).parents[2]


class WorkingFolderLoader(SpiderLoader):
    """The user's `spiders/` and `pipelines/` join our packages of those names, and hide neither.

    Any other module of the working folder can be named in SPIDER_MODULES.
    """

    def __init__(self, settings: BaseSettings) -> None:
        here = Path.cwd()
        try:
            super().__init__(_with_modules_of(here, settings))
        except Exception as error:  # Importing a file runs it, so it may raise anything.
            raise CrawlsuiteError(_fault(error, here)) from error


def _with_modules_of(here: Path, settings: BaseSettings) -> Settings:
    found = {name: list(_join(name, here / name)) for name in ("spiders", "pipelines")}
    if str(here) not in sys.path:
        sys.path.append(str(here))
    named = [name for name in settings.getlist("SPIDER_MODULES") if not _is_inside(name)]
    modules = {"SPIDER_MODULES": ["spiders", *found["spiders"], *named]}
    warn_only = {"SPIDER_LOADER_WARN_ONLY": settings["SPIDER_LOADER_WARN_ONLY"]}
    return Settings(modules | warn_only)


def _fault(error: Exception, here: Path) -> str:
    """The error, at the last line of the user's own that led to it."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        cause = error.msg
    cause = " ".join(f"{type(error).__name__}: {cause}".split()).rstrip(":")
    for name, line in reversed(places):
        path = Path(name)
        is_library = "site-packages" in path.parts or path.is_relative_to(Path(__file__).parents[1])
        if path.is_relative_to(here) and not is_library:
            return f"{path.relative_to(here)}, line {line}: {cause}"
    return f"The spiders cannot be loaded: {cause}"


def _is_inside(module: str) -> bool:
    return module.partition(".")[0] == "spiders"


def _join(name: str, folder: Path) -> Iterator[str]:
    """Yields the packages that Scrapy would not walk into, for want of an `__init__.py`."""
    _import_ours(name)
    is_a_copy_of_ours = (folder.parent / "crawlsuite" / "settings.py").exists()
    if folder.is_dir():
        yield from _extend(name, folder, is_quiet=is_a_copy_of_ours)


def _import_ours(name: str) -> None:
    """By its place, because the working folder may come first on `sys.path`."""
    if name not in sys.modules:
        spec = PathFinder.find_spec(name, [str(_INSTALLED_IN)])
        assert spec
        sys.modules[name] = module_from_spec(spec)  # Its `__init__.py` holds no code.


def _extend(name: str, folder: Path, *, is_quiet: bool) -> Iterator[str]:
    package = import_module(name)
    if not any(folder.resolve() == Path(place).resolve() for place in package.__path__):
        package.__path__.append(str(folder))
    if package.__file__ is None:
        yield name
    for entry in sorted(folder.iterdir()):
        module = entry.name if entry.is_dir() else getmodulename(entry)
        if not module or module.startswith("__") or "." in module:
            continue
        if not (spec := find_spec(child := f"{name}.{module}")):
            continue
        if entry.is_dir() and spec.submodule_search_locations is not None:
            yield from _extend(child, entry, is_quiet=is_quiet)
        elif not is_quiet and Path(spec.origin or "").resolve() != entry.resolve():
            warnings.warn(f"Rename {entry}: crawlsuite's own {child} hides it.", stacklevel=1)

"""Finds the user's spiders in the working folder, beside ours."""

import sys
import warnings
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from inspect import getmodulename
from pathlib import Path

from scrapy.settings import BaseSettings, Settings
from scrapy.spiderloader import SpiderLoader

_INSTALLED_IN = Path(__file__).parents[2]


class WorkingFolderLoader(SpiderLoader):
    """The user's `spiders/` and `pipelines/` join our packages of those names, and hide neither.

    Any other module of the working folder can be named in SPIDER_MODULES.
    """

    def __init__(self, settings: BaseSettings) -> None:
        here = Path.cwd()
        found = {name: list(_join(name, here / name)) for name in ("spiders", "pipelines")}
        if str(here) not in sys.path:
            sys.path.append(str(here))
        named = [name for name in settings.getlist("SPIDER_MODULES") if not _is_inside(name)]
        modules = {"SPIDER_MODULES": ["spiders", *found["spiders"], *named]}
        warn_only = {"SPIDER_LOADER_WARN_ONLY": settings["SPIDER_LOADER_WARN_ONLY"]}
        super().__init__(Settings(modules | warn_only))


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

"""Help that is taken from a command's docstring, and names the program as it was called."""

import argparse
import inspect
import os
import re
import sys
from pathlib import Path

from scrapy.commands import ScrapyCommand, ScrapyHelpFormatter

_OVERVIEW = """\
Crawl shops, a directory of attorneys and articles, and compare prices.

Usage:
  crawlsuite COMMAND [options]

Commands:
{commands}

Scrapy's own commands, such as `shell` and `fetch`, work too.

Examples:
  crawlsuite demo
  crawlsuite stores add https://shop.example
  crawlsuite refresh --help"""


class HelpFormatter(ScrapyHelpFormatter, argparse.RawDescriptionHelpFormatter):
    """Keeps the line breaks of examples."""


class DocumentedCommand(ScrapyCommand):
    """Its docstring is its help: a summary line, then examples."""

    def short_desc(self) -> str:
        return summary(type(self))

    def long_desc(self) -> str:
        return _as_called(inspect.cleandoc(self.__doc__ or ""))

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.formatter_class = HelpFormatter
        parser.prog = f"{program()} {type(self).__module__.rpartition('.')[2]}"
        parser.usage = f"%(prog)s {self.syntax()}"


def program() -> str:
    """`scripts/run` leaves its own name in the environment."""
    name = Path(sys.argv[0]).name
    if name == "__main__.py":
        name = f"python -m {Path(sys.argv[0]).parent.name}"
    return os.environ.get("CRAWLSUITE_CALLED_AS") or name


def summary(command: type[ScrapyCommand]) -> str:
    return (command.__doc__ or "").partition("\n")[0].rstrip(".")


def overview(commands: dict[str, type[ScrapyCommand]]) -> str:
    lines = (f"  {name:12}{summary(command)}" for name, command in commands.items())
    return _as_called(_OVERVIEW.format(commands="\n".join(lines)))


def _as_called(text: str) -> str:
    return re.sub(r"(?m)^ *crawlsuite(?= )", lambda _: f"  {program()}", text)

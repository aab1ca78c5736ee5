"""`crawlsuite`: Scrapy's command line with this project's settings, from any folder."""

import os
import sys
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules

from crawlsuite import __version__, commands
from crawlsuite.cli.endings import one_line_on_stop


@one_line_on_stop()
def main() -> None:
    # These take long enough for a Ctrl-C to come meanwhile.
    import scrapy.commands
    from scrapy.cmdline import execute

    from crawlsuite.cli.help import overview

    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawlsuite.settings"
    word = next(iter(sys.argv[1:]), "help")
    if word == "--version":
        print(f"crawlsuite {__version__}")
        return
    ours = [module.name for module in iter_modules(commands.__path__)]
    if word in ("help", "-h", "--help"):
        print(overview({n: import_module(f"{commands.__name__}.{n}").Command for n in ours}))
        return
    names = [*ours, *(module.name for module in iter_modules(scrapy.commands.__path__))]
    if word not in names and (near := get_close_matches(word, names, 1, cutoff=0.75)):
        print(f"There is no command {word!r}. Did you mean {near[0]}?", file=sys.stderr)
        raise SystemExit(2)
    execute()


if __name__ == "__main__":
    main()

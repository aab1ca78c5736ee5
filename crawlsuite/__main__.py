"""`crawlsuite`: Scrapy's command line with this project's settings, from any folder."""

import gc
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules

from crawlsuite import __version__, commands
from crawlsuite.cli.endings import one_line_on_failure, one_line_on_stop


@one_line_on_stop()
def main() -> None:
    gc.set_threshold(200_000)  # Imports leave no garbage, yet would start many collections.
    # These take long enough for a Ctrl-C to come meanwhile.
    import scrapy.commands
    from scrapy.cmdline import execute
    from scrapy.utils.project import get_project_settings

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
    settings = None
    if word in ours:  # Scrapy would import every command, and all that each one uses.
        settings = get_project_settings()
        settings.set("COMMANDS_MODULE", f"{commands.__name__}.{word}", "project")
    with one_line_on_failure():  # Scrapy loads the spiders before it runs the command.
        execute(settings=settings)


if __name__ == "__main__":
    main()

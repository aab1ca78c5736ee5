import argparse
import json
import sys
from contextlib import suppress

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, add_hub_option
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.markup import clean
from crawlsuite.extract.urls import as_typed, without_login
from crawlsuite.jobs import stores
from crawlsuite.jobs.queries.stores import holdings
from crawlsuite.jobs.store_list import list_stores
from crawlsuite.runs.url_lists import url_list
from crawlsuite.storage.models import DEFAULT_HUB, Store


class Command(DatabaseCommand):
    """Add, list, rename, pause and remove the stores that `refresh` reads.

    crawlsuite stores add https://shop.example --name rival
    crawlsuite stores add --only https://big.example/p/1 https://big.example/p/2
    crawlsuite stores list
    crawlsuite stores rename rival "Main rival"
    crawlsuite stores pause|resume|remove big.example
    """

    def syntax(self) -> str:
        return "add URL | add --only URL... | list | rename OLD NEW | pause|resume|remove NAME"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--only", action="store_true", help="add these pages, or a file of them, and no others")
        add("--name", help="the name of a new store (default: its host)")
        add("--yes", action="store_true", help="remove without asking")
        add("--json", action="store_true", help="list as JSON, for scripts")
        add_hub_option(parser, "the hub that the store belongs to")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        hub_id = opts.hub or DEFAULT_HUB
        match args:
            case ["add", *words] if opts.only:
                urls = [url for w in words for url in ([w] if as_typed(w) else url_list(w))]
                for store in stores.add_pages(self.settings, urls, opts.name, hub_id):
                    _describe(store)
            case ["add", url]:
                _describe(stores.add_shop(self.settings, url, opts.name, hub_id))
            case [] | ["list"]:
                _list(opts.hub, as_json=opts.json)
            case ["rename", old, new]:
                stores.rename_store(store := stores.get_store(old, opts.hub), new)
                print(f"{old} is now {store.name}.")
            case ["pause" | "resume" as verb, name]:
                stores.pause_store(store := stores.get_store(name, opts.hub), verb == "pause")
                _describe(store)
            case ["remove", name]:
                _remove(stores.get_store(name, opts.hub), is_sure=opts.yes)
            case _:
                raise UsageError(f"Say: stores {self.syntax()}")


def _describe(store: Store) -> None:
    print(f"{store.name}, at {without_login(store.url)}: {stores.coverage_of(store)}.")


def _list(hub_id: int | None, *, as_json: bool) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    rows = list_stores(hub_id)
    if as_json:
        print(json.dumps(rows, ensure_ascii=False, indent=2))
    elif not rows:
        print("There are no stores yet. Add one with `crawlsuite stores add URL`.")
    else:
        table = Table(
            *(Column(key.replace("_", " "), overflow="fold") for key in rows[0]), box=None
        )
        for row in rows:
            table.add_row(*("" if cell is None else clean(str(cell)) for cell in row.values()))
        width = None if sys.stdout.isatty() else 10_000  # In a pipe, a store stays on one line.
        Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def _remove(store: Store, *, is_sure: bool) -> None:
    held = holdings(store)
    print(
        f"Removing {store.name} deletes its {held.products} products, {held.matches} matches, "
        f"{held.verdicts} verdicts, {held.prices} entries of price history and {held.runs} runs."
    )
    if not (is_sure or sys.stdin.isatty()):
        raise CrawlsuiteError("Nothing was removed: there is no terminal to ask on. Add --yes.")
    if not (is_sure or _agrees()):
        raise CrawlsuiteError("Nothing was removed.")
    stores.remove_store(store)
    print(f"Removed {store.name}.")


def _agrees() -> bool:
    with suppress(EOFError, KeyboardInterrupt):
        return input("Remove it for good? [y/N] ").strip().lower() in ("y", "yes")
    return False

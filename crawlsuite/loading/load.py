"""Loads a file of benchmarks, products or categories, and accounts for each of its rows.

The good rows are saved once the whole file has been read, and the others are named in the summary.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.layouts import PRICE_LISTS, Categories
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.categories import save_categories
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.queries.uploads import Saved
from crawlsuite.loading.rows import PriceList, Values
from crawlsuite.loading.sheets import Chosen, Kind, read_sheet
from crawlsuite.loading.source import Source
from crawlsuite.loading.spool import spooled
from crawlsuite.loading.summary import LoadSummary, summarise
from crawlsuite.loading.titles import PRICE_LIST
from crawlsuite.storage.details import PLATFORM_DETAILS

_FIELDS = set(PRICE_LIST.fields)
BENCHMARKS = Kind("Benchmarks", (_FIELDS | PLATFORM_DETAILS.keys()) - {"url"}, PRICE_LISTS)
PRODUCTS = Kind("Products", (_FIELDS | {"woocommerce_id"}) - {"cost"}, PRICE_LISTS)
CATEGORIES = Kind("Categories", {"name"}, [Categories], needs_header=False)

Save = Callable[[Iterable[Values], Source, bool], Saved]  # The last is whether to replace.


def choosable_fields(kind: Kind) -> list[str]:
    return [field for field in PRICE_LIST.fields if field in kind.fields]


def load_benchmarks(
    path: Path | str,
    hub_id: int = 1,
    encoding: str = "utf-8",
    *,
    columns: Chosen | None = None,
    replace: bool = False,
    currency: str | None = None,
) -> LoadSummary:
    save = partial(save_benchmarks, hub_id)
    return _load(BENCHMARKS, path, encoding, columns, save, replace, currency)


def load_products(
    path: Path | str,
    store: str,
    hub_id: int | None = None,
    encoding: str = "utf-8",
    *,
    columns: Chosen | None = None,
    replace: bool = False,
    currency: str | None = None,
) -> LoadSummary:
    """Without `hub_id`, the store is looked for in every hub."""
    save = partial(save_products, store, hub_id)
    return _load(PRODUCTS, path, encoding, columns, save, replace, currency)


def load_categories(
    path: Path | str, hub_id: int = 1, encoding: str = "utf-8", *, columns: Chosen | None = None
) -> LoadSummary:
    def save(rows: Iterable[Values], _source: Source, _replace: bool) -> Saved:
        # With no header to show the delimiter, empty columns leave their commas on the name.
        return save_categories(hub_id, filter(None, (row["name"].strip(", ") for row in rows)))

    return _load(CATEGORIES, path, encoding, columns, save, replace=False)


def _load(
    kind: Kind,
    path: Path | str,
    encoding: str,
    columns: Chosen | None,
    save: Save,
    replace: bool,
    currency: str | None = None,
) -> LoadSummary:
    sheet = read_sheet(Path(path), kind, encoding, columns or {})
    price_list = PriceList(sheet, kind.fields, currency)
    with spooled(price_list.rows()) as rows:
        if price_list.numbers:
            # A skipped row may be one of the stored ones, which would then look left out.
            replaces = replace and not price_list.problems
            saved = save(rows, price_list.source(replaces and bool(currency)), replaces)
        elif price_list.problems:
            saved = Saved()
        else:
            raise CrawlsuiteError(f"{path} has no rows to load.")
    return summarise(kind, price_list, saved, replace)

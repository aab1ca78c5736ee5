"""What each export holds. Rows are read as they are wanted, never all at once."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from crawlsuite.articles.queries import ArticleRow
from crawlsuite.articles.reading.markdown import cut
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.loading.queries.unfinished import of_benchmarks, of_stores, unfinished_loads
from crawlsuite.runs.account import ITEM_OUTCOMES, PAGE_OUTCOMES
from crawlsuite.runs.queries import RunRecord
from crawlsuite.storage.bulk import chunked
from crawlsuite.storage.database import database_url, db, streamed
from crawlsuite.storage.details import (
    BENCHMARK_DETAILS,
    PRODUCT_DETAILS,
    select_benchmarks,
    select_products,
)
from crawlsuite.storage.models import (
    DEFAULT_HUB,
    OWN_FIELDS,
    Benchmark,
    CrawledProduct,
    ProductImage,
    ProductRow,
    Store,
)

Row = Sequence[Any]  # Of text, numbers, booleans, lists of text and None.

PRICE_LIST = ("sku", "name", "category", "units", "price", "amount", "description")


class Export(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Row]
    notes: Sequence[str] = ()
    add_sheet: Callable[[Any], None] | None = None  # Given the workbook, after the rows are in it.
    is_verbatim: bool = False  # The CSV file is for a program that takes each cell as it stands.


def articles(max_length: int | None = None, since: str | None = None) -> Export:
    columns = ArticleRow._meta.sorted_field_names
    texts, teaser = map(columns.index, ("content", "markdown")), columns.index("is_teaser")
    cut_short = list(texts) if max_length else []
    query = ArticleRow.select().order_by(ArticleRow.url)

    def rows() -> Iterator[Row]:
        chosen = query.where(ArticleRow.fetched_at >= since) if since else query
        for row in map(list, streamed(chosen)):
            row[teaser] = bool(row[teaser])
            for column in cut_short:
                row[column] = row[column] and cut(row[column], max_length or 0)
            yield row

    return Export(columns, rows())


def products(store: str | None = None, hub: int | None = None) -> Export:
    columns: dict[str, Any] = {
        "id": ProductRow.id,
        "store": Store.name,
        **{name: getattr(ProductRow, name) for name in (*PRICE_LIST, "url", "updated_at")},
        "currency": PRODUCT_CURRENCY,
        "availability": OWN_FIELDS["availability"],
        "status": CrawledProduct.status,
        "size_known": OWN_FIELDS["size_known"],
    }
    # Later fields come after the images, so that the released columns keep their places.
    at_images = len(columns)
    columns |= {name: column for name, column in OWN_FIELDS.items() if name not in columns}
    columns |= PRODUCT_DETAILS
    columns["checked_at"] = CrawledProduct.checked_at
    query = (
        select_products(*columns.values())
        .join(Store, on=Store.id == ProductRow.crawler_id)
        .where(chosen_stores(store, hub))
        .order_by(ProductRow.id)
    )

    def rows() -> Iterator[Row]:
        for chunk in chunked(streamed(query)):
            images = _images([row[0] for row in chunk])
            for row in chunk:
                *released, size_known = row[:at_images]
                size_known = None if size_known is None else bool(size_known)
                yield *released, size_known, images[row[0]], *row[at_images:]

    names, notes = list(columns), unfinished_loads(of_stores(chosen_stores(store, hub)))
    return Export([*names[:at_images], "images", *names[at_images:]], rows(), notes)


def benchmarks(hub: int = DEFAULT_HUB) -> Export:
    """One hub at a time, as `load` takes them: two hubs may use the same SKU."""
    notes = other_hubs(hub) + unfinished_loads(of_benchmarks(hub))
    columns = {name: getattr(Benchmark, name) for name in PRICE_LIST} | BENCHMARK_DETAILS
    query = select_benchmarks(*columns.values())
    rows = streamed(query.where(Benchmark.hub_id == hub).order_by(Benchmark.id))
    return Export(list(columns), rows, notes)


def runs() -> Export:
    columns = ["id", "spider", "subject", "status", "started_at", "finished_at"]
    query = RunRecord.select(*(getattr(RunRecord, name) for name in (*columns, "account")))
    counts = [("pages", name) for name in PAGE_OUTCOMES] + [("items", n) for n in ITEM_OUTCOMES]

    def rows() -> Iterator[Row]:
        for *row, text in streamed(query.order_by(RunRecord.id)):
            account = json.loads(text)  # Empty, unless the run came to an end.
            row += [account[kind].get(name, 0) if account else None for kind, name in counts]
            yield *row, list(account.get("problems", ())), account.get("notes", [])

    return Export([*columns, *map("_".join, counts), "problems", "notes"], rows())


def chosen_stores(name: str | None, hub: int | None) -> Any:
    """A condition on `Store`, from a store's spider or its name, and its hub."""
    in_hub = Store.id.is_null(False) if hub is None else Store.hub_id == check_hub(hub)
    if name is None:
        return in_hub
    named = Store.selector == name
    if not Store.select().where(named).exists():
        named = Store.name == stored_name(Store.name, name, "store")
    hubs = sorted(Store.select(Store.hub_id).where(named, in_hub).distinct().scalars())
    if len(hubs) != 1:
        where = f"hubs {', '.join(map(str, hubs))}. Give --hub" if hubs else "another hub"
        raise CrawlsuiteError(f"The store {name!r} is in {where}.")
    return named & in_hub


def check_hub(hub: int) -> int:
    """A mistyped hub would write an empty file over a good one."""
    if not any(table.select().where(table.hub_id == hub).exists() for table in (Store, Benchmark)):
        raise CrawlsuiteError(f"Hub {hub} has no stores and no benchmarks.")
    return hub


def other_hubs(hub: int) -> list[str]:
    """A note on the hubs that an export of `hub` leaves out."""
    hubs = sorted(Benchmark.select(Benchmark.hub_id).distinct().scalars())
    others = ", ".join(str(other) for other in hubs if other != hub)
    if others and hub not in hubs:
        raise CrawlsuiteError(f"Hub {hub} has no benchmarks. Give --hub one of: {others}.")
    return [f"This is hub {hub}. --hub exports another: {others}."] if others else []


def is_database(path: Path) -> bool:
    database = Path(database_url())
    return path.exists() and database.exists() and path.samefile(database)


def _images(product_ids: list[int]) -> dict[int, list[str]]:
    query = ProductImage.select(ProductImage.product_id, ProductImage.url)
    query = query.where(ProductImage.product_id.in_(product_ids)).order_by(ProductImage.id)
    images = defaultdict(list)
    for product_id, url in db.execute(query):
        images[product_id].append(url)
    return images


def stored_name(column: Any, wanted: str, noun: str) -> str:
    """The column's value that `wanted` names, whatever its case and punctuation."""
    values: list[str] = sorted(filter(None, column.model.select(column).distinct().scalars()))
    if wanted in values:
        return wanted
    by_letters = {_letters(value): value for value in values}
    if found := by_letters.get(_letters(wanted)):
        return found
    nearest = get_close_matches(_letters(wanted), by_letters, cutoff=0)
    hint = " The nearest: " + "; ".join(by_letters[key] for key in nearest) + "."
    raise CrawlsuiteError(f"Nothing is stored for the {noun} {wanted!r}.{hint if nearest else ''}")


def _letters(name: str) -> str:
    """`Estate Planning & Probate` and `estate-planning-and-probate` have the same."""
    words = "".join(char if char.isalnum() else " " for char in name.casefold()).split()
    return "".join(word for word in words if word != "and")

"""A hub's categories, and the products that are given one automatically."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from peewee import JOIN

from crawlsuite.matching.queries.embeddings import EVIDENCE, Row
from crawlsuite.storage.bulk import chunked, execute_many
from crawlsuite.storage.database import db, in_turns, transaction
from crawlsuite.storage.models import (
    ITS_ROW,
    OWN_FIELDS,
    Benchmark,
    Category,
    CrawledProduct,
    ProductRow,
    Store,
)

AUTOMATIC = "automatic"


def selectors_of(hub_id: int) -> dict[int, str]:
    """Each store's selector, by its id."""
    return dict(db.execute(Store.select(Store.id, Store.selector).where(Store.hub_id == hub_id)))


def categories_of(hub_id: int) -> dict[int, str]:
    query = Category.select(Category.id, Category.name).where(Category.hub_id == hub_id)
    return dict(db.execute(query.order_by(Category.id)))


def automatic_products(store_id: int) -> list[Row]:
    columns = (getattr(ProductRow, name) for name in EVIDENCE)
    query = ProductRow.select(*columns, OWN_FIELDS["size_known"])
    query = query.join(CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
    is_automatic = ProductRow.category_assignment_source == AUTOMATIC
    return sorted(db.execute(query.where(ProductRow.crawler_id == store_id, is_automatic)))


def assign_categories(
    hub_id: int, categories: dict[int, str], choices: Iterable[tuple[int, str, int | None]]
) -> int:
    """Store each (product id, its name, category id), and return how many rows changed.

    People work in the hub meanwhile. A product that they renamed or made manual is passed over,
    and a category that they deleted or renamed becomes NULL.
    """
    update = (
        "UPDATE products SET category_id = ? WHERE id = ? AND name = ? "
        f"AND category_assignment_source = '{AUTOMATIC}' AND coalesce(category_id, 0) != ?"
    )
    changed = 0
    with transaction():
        for batch in in_turns(chunked(choices)):
            kept = {id_ for id_, _ in categories.items() & categories_of(hub_id).items()}
            rows = [(c, i, name, c) if c in kept else (None, i, name, 0) for i, name, c in batch]
            changed += execute_many(update, rows)
    return changed


@contextmanager
def hub_processing(hub_id: int, store_ids: list[int]) -> Iterator[None]:
    """Flag these stores and all the hub's benchmarks, under the locks of both."""

    def flag(is_set: bool) -> None:
        with transaction():
            Store.update(processing=is_set).where(Store.id.in_(store_ids)).execute()
            Benchmark.update(processing=is_set).where(Benchmark.hub_id == hub_id).execute()

    try:
        flag(True)
        yield
    finally:
        flag(False)

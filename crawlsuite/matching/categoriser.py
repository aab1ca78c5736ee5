"""The category stage: give each of a hub's automatic products its best category, or none."""

from contextlib import ExitStack
from dataclasses import dataclass

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.entries import Entry, make_entry
from crawlsuite.matching.queries.categories import (
    assign_categories,
    automatic_products,
    categories_of,
    hub_processing,
    selectors_of,
)
from crawlsuite.matching.queries.embeddings import Row
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.database import lock
from crawlsuite.storage.locks import matching_lock, store_lock
from crawlsuite.storage.models import Category, ProductRow


@dataclass
class CategorySummary:
    hub_id: int
    categories: int
    products: int = 0
    assigned: int = 0
    changed: int = 0

    def __str__(self) -> str:
        return (
            f"Hub {self.hub_id}: categories {self.categories}, automatic products {self.products}, "
            f"with a category {self.assigned}, changed {self.changed}."
        )


def categorise(vectors: Vectors, hub_id: int) -> CategorySummary:
    """Raises `Busy`, having changed nothing, while the hub is being crawled or matched."""
    stores = selectors_of(hub_id)
    if not stores and not categories_of(hub_id):
        raise CrawlsuiteError(f"Hub {hub_id} has no stores and no categories.")
    with ExitStack() as held:
        for selector in sorted(set(stores.values())):
            held.enter_context(lock(store_lock(selector, hub_id)))
        held.enter_context(lock(matching_lock(hub_id)))
        held.enter_context(hub_processing(hub_id, list(stores)))
        categories = categories_of(hub_id)
        summary = CategorySummary(hub_id, len(categories))
        for store_id in stores:
            rows = automatic_products(store_id)
            chosen = _choose(vectors, categories, rows)
            summary.products += len(rows)
            summary.assigned += len(rows) - chosen.count(None)
            choices = ((row[0], row[1], id_) for row, id_ in zip(rows, chosen, strict=True))
            summary.changed += assign_categories(hub_id, categories, choices)
    return summary


def _choose(vectors: Vectors, categories: dict[int, str], rows: list[Row]) -> list[int | None]:
    from crawlsuite.matching.categories import choose_categories

    if not categories or not rows:
        return [None] * len(rows)
    ids, names = list(categories), list(categories.values())
    products = [make_entry(*row[1:]) for row in rows]
    name_vectors = vectors.of(Category, ids, [Entry(name) for name in names])
    product_vectors = vectors.of(ProductRow, [row[0] for row in rows], products)
    embed = None if product_vectors is None else vectors.of_words
    positions = choose_categories(names, products, name_vectors, product_vectors, embed)
    return [None if position is None else ids[position] for position in positions]

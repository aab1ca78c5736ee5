"""The rows that are matched, their vectors, and the digests that say what made each vector."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from peewee import SQL, CompositeKey, IntegerField, TextField

from crawlsuite.shops.rows import ON_SALE as SELLING
from crawlsuite.storage.bulk import chunked, execute_many, listed, upsert
from crawlsuite.storage.database import db, in_turns, transaction
from crawlsuite.storage.details import (
    BENCHMARK_DETAILS,
    IDENTIFIERS,
    PRODUCT_DETAILS,
    select_benchmarks,
    select_products,
)
from crawlsuite.storage.models import (
    OWN_FIELDS,
    Benchmark,
    Category,
    CrawledProduct,
    ProductRow,
    Table,
)

Owner = type[Benchmark] | type[ProductRow] | type[Category]
Row = tuple[Any, ...]  # An id, then the arguments of `make_entry`.

EVIDENCE = ("id", "name", "sku", "category", "description", "price", "amount", "units")
# Listed by the last crawl, or not crawled by crawlsuite at all.
ON_SALE = CrawledProduct.status.is_null() | CrawledProduct.status.in_(SELLING)


class Embedded(NamedTuple):
    id: int
    name: str
    vector: bytes
    digest: str


class Digest(Table):
    owner = TextField()
    row_id = IntegerField()
    digest = TextField()

    class Meta:
        table_name = "crawlsuite_embeddings"
        primary_key = CompositeKey("owner", "row_id")


def benchmarks_of(hub_id: int, ids: list[int] | None = None) -> list[Row]:
    columns = (getattr(Benchmark, name) for name in EVIDENCE)
    size_known = SQL("NULL")
    query = select_benchmarks(*columns, size_known, *(BENCHMARK_DETAILS[n] for n in IDENTIFIERS))
    if ids is not None:
        query = query.where(Benchmark.id.in_(ids))
    return list(db.execute(query.where(Benchmark.hub_id == hub_id).order_by(Benchmark.id)))


def products_on_sale(store_id: int) -> list[Row]:
    columns = (getattr(ProductRow, name) for name in EVIDENCE)
    query = select_products(*columns, OWN_FIELDS["size_known"], *PRODUCT_DETAILS.values())
    return sorted(db.execute(query.where(ProductRow.crawler_id == store_id, ON_SALE)))


def stored_vectors(owner: Owner, ids: Iterable[int]) -> Iterator[tuple[int, bytes, str]]:
    """Each row's id, vector and digest, where it has them."""
    ours = (Digest.owner == owner.__name__) & (Digest.row_id == owner.id)
    query = owner.select(owner.id, owner.embedding, Digest.digest).join(Digest, on=ours)
    for chunk in chunked(ids):
        yield from (row for row in db.execute(query.where(owner.id.in_(listed(chunk)))) if row[1])


def save_vectors(owner: Owner, rows: Iterable[Embedded]) -> None:
    """A row that was renamed since it was read is passed over."""
    update = f"UPDATE {owner._meta.table_name} SET embedding = ? WHERE id = ? AND name = ?"
    with transaction():
        for batch in in_turns(chunked(rows)):
            execute_many(update, [(row.vector, row.id, row.name) for row in batch])
            digests = ({"owner": owner.__name__, "row_id": r.id, "digest": r.digest} for r in batch)
            upsert(Digest, digests, key=["owner", "row_id"])

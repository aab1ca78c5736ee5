"""Vectors in the hub's `embedding` columns, and the digests that say what made them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from peewee import JOIN, CompositeKey, IntegerField, TextField, chunked

from crawlsuite.storage.database import transaction
from crawlsuite.storage.models import Benchmark, CrawledProduct, ProductRow, Table

Owner = type[Benchmark] | type[ProductRow]

CRAWLED = (CrawledProduct.crawler_id == ProductRow.crawler_id) & (
    CrawledProduct.url == ProductRow.url
)
# Listed by the last crawl, or not crawled by crawlsuite at all.
ON_SALE = CrawledProduct.status.is_null() | (CrawledProduct.status == "listed")


class Embedded(NamedTuple):
    id: int
    name: str
    vector: bytes | None
    digest: str | None


class Digest(Table):
    owner = TextField()
    row_id = IntegerField()
    digest = TextField()

    class Meta:
        table_name = "crawlsuite_embeddings"
        primary_key = CompositeKey("owner", "row_id")


def benchmarks_of(hub_id: int) -> list[Embedded]:
    return list(_with_digests(Benchmark).where(Benchmark.hub_id == hub_id).objects(Embedded))


def products_on_sale(store_id: int) -> list[Embedded]:
    query = _with_digests(ProductRow).join_from(
        ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=CRAWLED
    )
    return list(query.where(ProductRow.crawler_id == store_id, ON_SALE).objects(Embedded))


def save_vectors(owner: Owner, rows: Iterable[Embedded]) -> None:
    """Rows that were deleted or renamed since they were read are passed over."""
    for batch in chunked(rows, 500):
        with transaction():
            digests = [
                (owner.__name__, row.id, row.digest)
                for row in batch
                if owner.update(embedding=row.vector)
                .where(owner.id == row.id, owner.name == row.name)
                .execute()
            ]
            if digests:
                Digest.insert_many(
                    digests, [Digest.owner, Digest.row_id, Digest.digest]
                ).on_conflict(
                    conflict_target=[Digest.owner, Digest.row_id], preserve=[Digest.digest]
                ).execute()


def _with_digests(owner: Owner) -> Any:
    ours = (Digest.owner == owner.__name__) & (Digest.row_id == owner.id)
    return (
        owner.select(owner.id, owner.name, owner.embedding.alias("vector"), Digest.digest)
        .join(Digest, JOIN.LEFT_OUTER, on=ours)
        .order_by(owner.id)
    )

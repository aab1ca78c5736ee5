"""What the last match made of each benchmark and product, beyond what the hub's table can hold."""

from collections.abc import Iterable
from typing import Any

from peewee import (
    AutoField,
    BooleanField,
    CompositeKey,
    DateTimeField,
    FloatField,
    IntegerField,
    TextField,
    Value,
    fn,
)

from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import HAND_MADE, Benchmark, Match, ProductRow, Table
from crawlsuite.storage.timestamps import timestamp

MATCH, OTHER_SIZE, NEAR_MISS = "match", "other_size", "near_miss"
HUB, REVIEW = "hub", "review"


class Pair(Table):
    """A `match` is also in `product_benchmark`, unless somebody has since deleted it there."""

    benchmark_id = IntegerField()
    product_id = IntegerField()
    benchmark_sku = TextField()
    product_sku = TextField()
    crawler_id = IntegerField()
    kind = TextField()
    score = FloatField()
    reason = TextField(null=True)  # Why a near miss is no match.

    class Meta:
        table_name = "crawlsuite_pairs"
        primary_key = CompositeKey("benchmark_id", "product_id")


class FormerMatch(Table):
    """A `match` or `other_size` of a product that has been removed. Its history outlives it."""

    crawler_id = IntegerField()
    key = TextField()
    benchmark_id = IntegerField()
    benchmark_sku = TextField()
    kind = TextField()

    class Meta:
        table_name = "crawlsuite_former_matches"
        primary_key = CompositeKey("crawler_id", "key", "benchmark_id")


class Verdict(Table):
    """A person's decision. It is keyed on SKUs and URLs, because the hub reuses ids."""

    id = AutoField()
    hub_id = IntegerField()
    benchmark_sku = TextField()
    benchmark_name = TextField()  # Decides between benchmarks that share a SKU.
    crawler_id = IntegerField()
    product_url = TextField(null=True)
    product_sku = TextField()  # Empty when it could lead to a sibling, such as another size.
    is_same = BooleanField()
    decided_at = DateTimeField(default=timestamp)
    origin = TextField(null=True)  # HUB or REVIEW. Release 0.1 did not record it.

    class Meta:
        table_name = "crawlsuite_verdicts"


def current_pairs(*columns: Any) -> Any:
    """A query on pairs, joined to their benchmark and product, less those whose ids were reused."""
    its_benchmark = (Benchmark.id == Pair.benchmark_id) & (Benchmark.sku == Pair.benchmark_sku)
    its_product = (
        (ProductRow.id == Pair.product_id)
        & (ProductRow.sku == Pair.product_sku)
        & (ProductRow.crawler_id == Pair.crawler_id)
    )
    query = Pair.select(*columns).join_from(Pair, Benchmark, on=its_benchmark)
    return query.join_from(Pair, ProductRow, on=its_product)


def remember_matches(store_id: int, keys: dict[int, str], *, hand_made_too: bool) -> None:
    """So that a removed product's history still bears on ours. `keys` holds its key, by its id."""
    ours = Benchmark.id, Benchmark.sku
    other_sizes = current_pairs(Pair.product_id, *ours, Pair.kind).where(
        Pair.product_id.in_(list(keys)), Pair.kind == OTHER_SIZE
    )
    matches = (
        Match.select(Match.product_id, *ours, Value(MATCH))
        .join(Benchmark, on=Benchmark.id == Match.benchmark_id)
        .where(Match.product_id.in_(list(keys)))
    )
    if not hand_made_too:
        matches = matches.where(Match.distance != HAND_MADE)
    columns = "crawler_id", "key", "benchmark_id", "benchmark_sku", "kind"
    former = {
        (keys[id_], benchmark_id): (store_id, keys[id_], benchmark_id, sku, kind)
        for query in (other_sizes, matches)
        for id_, benchmark_id, sku, kind in db.execute(query)
    }
    rows = (dict(zip(columns, row, strict=True)) for row in former.values())
    upsert(FormerMatch, rows, key=columns[:3])


def end_matches(
    store_id: int, products: Iterable[tuple[int | None, str | None, str | None]]
) -> None:
    """These products (id, URL, SKU) have become others, so no match or verdict on them holds."""
    for chunk in chunked(products):
        ids, urls = [id_ for id_, _, _ in chunk if id_], [url for _, url, _ in chunk if url]
        skus = [sku for _, url, sku in chunk if not url]
        is_theirs = Verdict.product_url.in_(urls) | Verdict.product_sku.in_(skus)
        Verdict.delete().where(Verdict.crawler_id == store_id, is_theirs).execute()
        matched = Match.select(Match.benchmark_id).where(Match.product_id.in_(ids))
        benchmark_ids = set(matched.scalars())
        for table in (Match, Pair):
            table.delete().where(table.product_id.in_(ids)).execute()
        count_matches(benchmark_ids)


def count_matches(benchmark_ids: Iterable[int]) -> None:
    count = Match.select(fn.COUNT(Match.product_id)).where(Match.benchmark_id == Benchmark.id)
    for ids in chunked(benchmark_ids):
        Benchmark.update(num_products=count, updated_at=timestamp()).where(
            Benchmark.id.in_(ids)
        ).execute()

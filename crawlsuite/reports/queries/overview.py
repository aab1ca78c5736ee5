"""What the report shows besides the price comparison."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from peewee import JOIN, fn

from crawlsuite.articles.queries import ArticleRow
from crawlsuite.directory.queries import AttorneyRow
from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY
from crawlsuite.runs.queries import RunRecord
from crawlsuite.shops.queries.products import OFFER
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    HISTORY_KEY,
    ITS_ROW,
    OWN_FIELDS,
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import NEAR_MISS, Pair, current_pairs

Values = dict[str, Any]


def count_stored(hub_id: int) -> dict[str, int]:
    """Attorneys and articles belong to no hub."""
    stores = Store.select(Store.id).where(Store.hub_id == hub_id)
    return {
        "stores": stores.count(),
        "products": ProductRow.select().where(ProductRow.crawler_id.in_(stores)).count(),
        "attorneys": AttorneyRow.select().count(),
        "articles": ArticleRow.select().count(),
    }


def price_histories(hub_id: int) -> dict[int, list[tuple[str, float]]]:
    """Each paired product's (time, price), since its pack size or currency last changed."""
    its_events = (PriceEvent.crawler_id == ProductRow.crawler_id) & (PriceEvent.key == HISTORY_KEY)
    paired = Match.select(Match.product_id) | Pair.select(Pair.product_id)
    query = (
        ProductRow.select(ProductRow.id, PriceEvent.seen_at)
        .select_extend(*(getattr(PriceEvent, name) for name in OFFER))
        .join_from(ProductRow, Store, on=Store.id == ProductRow.crawler_id)
        .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .join_from(ProductRow, PriceEvent, on=its_events)
        .where(Store.hub_id == hub_id, ProductRow.id.in_(paired))
        .where(PriceEvent.event.in_(["new", "repriced"]))
        .order_by(PriceEvent.id)
    )
    histories: dict[int, list[tuple[str, float]]] = defaultdict(list)
    packs: dict[int, list[Any]] = {}
    for product_id, seen_at, price, *pack in db.execute(query):
        if packs.setdefault(product_id, pack) != pack:
            packs[product_id] = pack
            histories[product_id].clear()
        histories[product_id].append((seen_at, price))
    return dict(histories)


def near_misses(hub_id: int) -> list[Values]:
    """The likeliest first, less those that a person has since matched in the hub."""
    its_match = (Match.benchmark_id == Pair.benchmark_id) & (Match.product_id == Pair.product_id)
    columns = {
        "benchmark_id": Pair.benchmark_id,
        "product_id": Pair.product_id,
        "score": Pair.score,
        "ours": Benchmark.name,
        "sku": Benchmark.sku,
        "our_price": Benchmark.price,
        "our_amount": Benchmark.amount,
        "our_units": Benchmark.units,
        "theirs": ProductRow.name,
        "price": ProductRow.price,
        "currency": PRODUCT_CURRENCY,
        "amount": ProductRow.amount,
        "units": ProductRow.units,
        "size_known": OWN_FIELDS["size_known"],
        "url": ProductRow.url,
        "store": Store.name,
    }
    query = (
        current_pairs(*columns.values())
        .join_from(ProductRow, Store, on=Store.id == ProductRow.crawler_id)
        .join_from(ProductRow, CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .join_from(Pair, Match, JOIN.LEFT_OUTER, on=its_match)
        .where(Benchmark.hub_id == hub_id, Pair.kind == NEAR_MISS, Match.product_id.is_null())
        .order_by(Pair.score.desc(), Pair.benchmark_id, Pair.product_id)
    )
    return [dict(zip(columns, row, strict=True)) for row in db.execute(query)]


def latest_runs(per_subject: int) -> Iterator[Values]:
    """The newest first."""
    age = fn.ROW_NUMBER().over(partition_by=[RunRecord.subject], order_by=[RunRecord.id.desc()])
    aged = RunRecord.select(RunRecord.id, age.alias("age")).alias("aged")
    recent = aged.select_from(aged.c.id).where(aged.c.age <= per_subject)
    names = ("subject", "status", "started_at", "finished_at")
    query = RunRecord.select(*(getattr(RunRecord, name) for name in names), RunRecord.account)
    for *row, account in db.execute(
        query.where(RunRecord.id.in_(recent)).order_by(RunRecord.id.desc())
    ):
        yield dict(zip(names, row, strict=True)) | json.loads(account)

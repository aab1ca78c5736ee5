"""People's decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from peewee import fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.choices import Ids
from crawlsuite.matching.deletions import Deletions, is_wipe
from crawlsuite.storage.bulk import chunked, execute_many, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import HAND_MADE, Benchmark, Match, ProductRow, Store
from crawlsuite.storage.pairs import HUB, MATCH, REVIEW, Pair, Verdict, current_pairs
from crawlsuite.storage.timestamps import timestamp

_KEYS_AT_ONCE = 10_000  # No index covers SKUs, so each look-up reads the store.


def hub_of_pair(benchmark_id: int, product_id: int) -> int:
    benchmark = Benchmark.get_or_none(Benchmark.id == benchmark_id)
    product = ProductRow.get_or_none(ProductRow.id == product_id)
    if not benchmark or not product:
        noun, id_ = ("product", product_id) if benchmark else ("benchmark", benchmark_id)
        raise CrawlsuiteError(f"There is no {noun} with the id {id_}.")
    if Store.get_by_id(product.crawler_id).hub_id != benchmark.hub_id:
        raise CrawlsuiteError("That benchmark and that product belong to different hubs.")
    return int(benchmark.hub_id)


def decide(hub_id: int, decisions: dict[Ids, bool | None], origin: str = REVIEW) -> None:
    """Replace the verdicts on these pairs. None leaves a pair to its score again."""
    if not decisions:
        return
    outdated = [id_ for id_, pair, _ in _resolved(hub_id) if pair in decisions]
    for chunk in chunked(outdated):
        Verdict.delete().where(Verdict.id.in_(chunk)).execute()
    given = {pair: is_same for pair, is_same in decisions.items() if is_same is not None}
    theirs = _keys_of(product_id for _, product_id in given)
    query = Benchmark.select(Benchmark.id, Benchmark.sku, Benchmark.name)
    ours = {
        id_: {"benchmark_sku": sku, "benchmark_name": name}
        for chunk in chunked({benchmark_id for benchmark_id, _ in given})
        for id_, sku, name in db.execute(query.where(Benchmark.id.in_(chunk)))
    }
    shared = {"hub_id": hub_id, "origin": origin, "decided_at": timestamp()}
    upsert(Verdict, (ours[b] | theirs[p] | shared | {"is_same": v} for (b, p), v in given.items()))


def verdicts(hub_id: int) -> dict[Ids, bool]:
    return {pair: is_same for _, pair, is_same in _resolved(hub_id)}


def verdict_rows(hub_id: int) -> dict[Ids, Verdict]:
    """Those whose benchmark and product are stored, the oldest first."""
    rows = {row.id: row for row in Verdict.select().where(Verdict.hub_id == hub_id)}
    return {pair: rows[id_] for id_, pair, _ in _resolved(hub_id) if id_ in rows}


def learn_from_hub(hub_id: int) -> Deletions:
    """Turn the matches that people have added or removed in the hub into verdicts."""
    in_hub = Benchmark.hub_id == hub_id
    its_row = (Match.benchmark_id == Pair.benchmark_id) & (Match.product_id == Pair.product_id)
    written = current_pairs(Pair.benchmark_id, Pair.product_id).where(in_hub, Pair.kind == MATCH)
    is_gone = ~fn.EXISTS(Match.select(Match.product_id).where(its_row))
    is_any_gone = Pair.select().where(Pair.kind == MATCH, is_gone).exists()  # Seldom.
    gone = db.execute(written.where(is_gone)).fetchall() if is_any_gone else []
    rejected = [] if not gone or is_wipe(len(gone), written.count()) else gone
    forget_pairs(gone)  # Judged once, while the extent of the loss can still be seen.
    resolved = _resolved(hub_id)
    _follow_products(hub_id, {id_: product_id for id_, (_, product_id), _ in resolved})
    known = {pair: is_same for _, pair, is_same in resolved}
    hand_made = (
        Match.select(Match.benchmark_id, Match.product_id)
        .join(Benchmark, on=Benchmark.id == Match.benchmark_id)
        .where(in_hub, Match.distance == HAND_MADE)
    )
    decisions: dict[Ids, bool | None] = dict.fromkeys(rejected, False)
    decisions |= {pair: True for pair in db.execute(hand_made) if not known.get(pair)}
    decide(hub_id, decisions, HUB)
    return Deletions(rejected=len(rejected), wiped=len(gone) - len(rejected))


def forget_pairs(pairs: Collection[Ids]) -> None:
    for table in (Match, Pair):
        delete_pairs(table, pairs)


def delete_pairs(table: type[Match | Pair], pairs: Collection[Ids]) -> None:
    statement = f"DELETE FROM {table._meta.table_name} WHERE benchmark_id = ? AND product_id = ?"
    execute_many(statement, list(pairs))


def follow_sku(owner: dict[str, int], old: str, new: str) -> None:
    """A load has changed a SKU. `owner` holds the row's `hub_id` or its `crawler_id`."""
    [(name, owner_id)] = owner.items()
    column = Verdict.benchmark_sku if name == "hub_id" else Verdict.product_sku
    Verdict.update({column: new}).where(getattr(Verdict, name) == owner_id, column == old).execute()


def _follow_products(hub_id: int, products: dict[int, int]) -> None:
    """Keep each verdict's keys current, since a URL may change today and the SKU tomorrow."""
    keys = _keys_of(products.values())
    query = Verdict.select(Verdict.id, Verdict.product_url, Verdict.product_sku)
    for id_, url, sku in db.execute(query.where(Verdict.hub_id == hub_id)).fetchall():
        now = keys[products[id_]] if id_ in products else None
        if now and (url, sku) != (now["product_url"], now["product_sku"]):
            Verdict.update(**now).where(Verdict.id == id_).execute()


def _keys_of(product_ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    query = ProductRow.select(ProductRow.id, ProductRow.crawler_id, ProductRow.url, ProductRow.sku)
    chunks = (query.where(ProductRow.id.in_(chunk)) for chunk in chunked(set(product_ids)))
    rows = [row for chunk in chunks for row in db.execute(chunk)]
    bearers = _products_by(ProductRow.sku, {(store_id, sku) for _, store_id, _, sku in rows})
    return {
        id_: {
            "crawler_id": store_id,
            "product_url": url,
            "product_sku": "" if url and len(bearers.get((store_id, sku), ())) > 1 else sku,
        }
        for id_, store_id, url, sku in rows
    }


def _resolved(hub_id: int) -> list[tuple[int, Ids, bool]]:
    """Each verdict with today's ids: the product at its URL, or else the only one with its SKU."""
    its_benchmark = (Benchmark.hub_id == Verdict.hub_id) & (Benchmark.sku == Verdict.benchmark_sku)
    columns = Verdict.crawler_id, Verdict.product_url, Verdict.product_sku, Verdict.is_same
    query = Verdict.select(Verdict.id, Benchmark.id, *columns).join(Benchmark, on=its_benchmark)
    judged = Benchmark.sku.in_(Verdict.select(Verdict.benchmark_sku))
    in_hub = Benchmark.select(Benchmark.sku).where(Benchmark.hub_id == hub_id, judged)
    shared_skus = in_hub.group_by(Benchmark.sku).having(fn.COUNT(Benchmark.id) > 1)
    is_meant = (Benchmark.name == Verdict.benchmark_name) | Benchmark.sku.not_in(shared_skus)
    rows = db.execute(
        query.where(Verdict.hub_id == hub_id, is_meant).order_by(Verdict.id)
    ).fetchall()
    by_url = _products_by(ProductRow.url, {row[2:4] for row in rows})
    by_sku = _products_by(
        ProductRow.sku, {(row[2], row[4]) for row in rows if row[2:4] not in by_url}
    )
    resolved = []
    for id_, benchmark_id, store_id, url, sku, is_same in rows:
        found = by_url.get((store_id, url)) or by_sku.get((store_id, sku), [])
        if len(found) == 1:
            resolved.append((id_, (benchmark_id, found[0]), bool(is_same)))
    return resolved


def _products_by(column: Any, keys: set[tuple[int, Any]]) -> dict[tuple[int, Any], list[int]]:
    found = defaultdict(list)
    stores = list({store_id for store_id, _ in keys})
    for values in chunked({value for _, value in keys if value}, _KEYS_AT_ONCE):
        query = ProductRow.select(ProductRow.crawler_id, column, ProductRow.id)
        for store_id, value, id_ in db.execute(
            query.where(ProductRow.crawler_id.in_(stores), column.in_(values))
        ):
            found[store_id, value].append(id_)
    return dict(found)

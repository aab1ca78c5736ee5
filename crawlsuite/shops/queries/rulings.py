"""Carries out a ruling, so that history, verdicts and manual categories follow their products."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from peewee import JOIN

from crawlsuite.shops.judge.parts import Part
from crawlsuite.shops.judge.ruling import Write
from crawlsuite.shops.queries.products import (
    record_prices,
    save_products,
    set_status,
    stand_in_sku,
    values_of,
)
from crawlsuite.shops.queries.tables import Removed
from crawlsuite.shops.rows import GONE, RETIRED, Row
from crawlsuite.storage.bulk import chunked, execute_many, upsert
from crawlsuite.storage.database import db, in_turns
from crawlsuite.storage.models import (
    HAND_MADE,
    Category,
    CrawledProduct,
    Match,
    ProductImage,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import (
    FormerMatch,
    Pair,
    Verdict,
    count_matches,
    end_matches,
    remember_matches,
)

MANUAL = "manual"


def carry_out(store_id: int, parts: list[Part]) -> None:
    for part in in_turns(parts):
        _carry_out(store_id, part)


def _carry_out(store_id: int, part: Part) -> None:
    record_prices(store_id, "gone", map(values_of, part.removals))
    set_status(store_id, part.marks | dict.fromkeys(part.removals, GONE))
    successors = {write.old: write.row for write in part.writes if write.old}
    usurped = (write.old for write in part.writes if write.old and write.is_usurper)
    end_matches(store_id, [(row.id, row.product.url, row.product.sku) for row in usurped])
    gone = [*part.gone, *part.removals]
    retired = _retire(store_id, gone, part.writes)
    _follow_verdicts(store_id, successors | retired | part.doubles)
    _delete(store_id, [retired.get(row, row) for row in gone if row.id])
    _merge(store_id, part.doubles)
    save_products(store_id, part.writes)
    _welcome_back(store_id, [new for old, new in successors.items() if not old.id])
    for keys in chunked(old.key for old in successors if old.status == GONE):
        FormerMatch.delete().where(
            FormerMatch.crawler_id == store_id, FormerMatch.key.in_(keys)
        ).execute()


def _retire(store_id: int, gone: list[Row], writes: Sequence[Write]) -> dict[Row, Row]:
    """Take gone products off the addresses that others now have."""
    wanted = {write.row.product.url for write in writes}
    retired = {}
    for row in gone:
        if row.product.url in wanted:
            url = f"{row.page}{RETIRED}{stand_in_sku(row.key)[-10:]}"
            retired[row] = replace(row, product=replace(row.product, url=url))
    moves = [(new.product.url, store_id, old.product.url) for old, new in retired.items() if old.id]
    for table in ("products", "crawlsuite_products"):
        execute_many(f"UPDATE {table} SET url = ? WHERE crawler_id = ? AND url = ?", moves)
    execute_many(
        "UPDATE crawlsuite_removed SET product = ? WHERE crawler_id = ? AND key = ?",
        [(_as_json(row), store_id, row.key) for row in retired.values() if not row.id],
    )
    return retired


def _follow_verdicts(store_id: int, successors: dict[Row, Row]) -> None:
    """Verdicts and scored pairs know a product by its URL and SKU."""
    changed = {
        old.product.url: (old, new)
        for old, new in successors.items()
        if (old.product.url, old.product.sku) != (new.product.url, new.product.sku)
    }
    if not changed:
        return
    verdicts = Verdict.select(Verdict.id, Verdict.product_url, Verdict.product_sku)
    for id_, url, sku in db.execute(verdicts.where(Verdict.crawler_id == store_id)).fetchall():
        if url in changed:
            now = values_of(changed[url][1])
            keys = {"product_url": now["url"], "product_sku": sku and now["sku"]}
            Verdict.update(**keys).where(Verdict.id == id_).execute()
    skus = [(values_of(new)["sku"], new.id) for _, new in changed.values() if new.id]
    execute_many("UPDATE crawlsuite_pairs SET product_sku = ? WHERE product_id = ?", skus)


def _delete(store_id: int, gone: list[Row]) -> None:
    """One that a person has matched by hand stays, marked gone."""
    for chunk in chunked(gone):
        rows = {row.id: row for row in chunk}
        keys = {row.id: row.key for row in chunk if row.id}
        remember_matches(store_id, keys, hand_made_too=False)
        _unmatch(list(rows))
        _release_skus(store_id, chunk)
        query = (
            ProductRow.select(ProductRow.id, ProductRow.category_assignment_source, Category.name)
            .join(Category, JOIN.LEFT_OUTER, on=Category.id == ProductRow.category_id)
            .where(
                ProductRow.id.in_(list(rows)), ProductRow.id.not_in(Match.select(Match.product_id))
            )
        )
        unmatched = db.execute(query).fetchall()
        removed = (
            {
                "crawler_id": store_id,
                "key": rows[id_].key,
                "product": _as_json(rows[id_]),
                "has_manual_category": source == MANUAL,
                "category": category,
            }
            for id_, source, category in unmatched
        )
        upsert(Removed, removed, key=["crawler_id", "key"])
        _delete_rows(store_id, [rows[id_] for id_, _, _ in unmatched])


def _release_skus(store_id: int, gone: list[Row]) -> None:
    """A verdict follows a product that comes back, but must not pass to one that takes its SKU."""
    theirs = Verdict.product_url.in_([row.product.url for row in gone])
    Verdict.update(product_sku="").where(Verdict.crawler_id == store_id, theirs).execute()


def _merge(store_id: int, doubles: dict[Row, Row]) -> None:
    """What a person did to a product's second row passes to its first."""
    for double, kept in doubles.items():
        _unmatch([double.id])
        by_hand = Match.select(Match.benchmark_id).where(Match.product_id == double.id).scalars()
        rows = [
            {"benchmark_id": id_, "product_id": kept.id, "distance": HAND_MADE} for id_ in by_hand
        ]
        upsert(Match, rows, key=["product_id", "benchmark_id"])
        for table in (Match, Pair):
            table.delete().where(table.product_id == double.id).execute()
        count_matches([row["benchmark_id"] for row in rows])
        old = ProductRow.get_by_id(double.id)
        if old.category_assignment_source == MANUAL:
            ProductRow.update(category_assignment_source=MANUAL, category_id=old.category_id).where(
                ProductRow.id == kept.id, ProductRow.category_assignment_source != MANUAL
            ).execute()
        _delete_rows(store_id, [double])


def _unmatch(ids: list[int | None]) -> None:
    automatic = Match.product_id.in_(ids), Match.distance != HAND_MADE
    affected = set(Match.select(Match.benchmark_id).where(*automatic).scalars())
    Match.delete().where(*automatic).execute()
    # Or the next match would take the deletion for a person's.
    Pair.delete().where(Pair.product_id.in_(ids), Pair.score != HAND_MADE).execute()
    count_matches(affected)


def _delete_rows(store_id: int, rows: list[Row]) -> None:
    ids = [row.id for row in rows]
    ProductImage.delete().where(ProductImage.product_id.in_(ids)).execute()
    ProductRow.delete().where(ProductRow.id.in_(ids)).execute()
    CrawledProduct.delete().where(
        CrawledProduct.crawler_id == store_id, CrawledProduct.key.in_([row.key for row in rows])
    ).execute()


def _welcome_back(store_id: int, rows: list[Row]) -> None:
    hub_id = Store.select(Store.hub_id).where(Store.id == store_id)
    for chunk in chunked(rows):
        urls = {row.key: row.product.url for row in chunk}
        theirs = Removed.crawler_id == store_id, Removed.key.in_(list(urls))
        for removed in list(Removed.select().where(*theirs, Removed.has_manual_category)):
            named = Category.hub_id == hub_id, Category.name == removed.category
            ProductRow.update(
                category_assignment_source=MANUAL,
                category_id=Category.select(Category.id).where(*named).scalar(),
            ).where(
                ProductRow.crawler_id == store_id, ProductRow.url == urls[removed.key]
            ).execute()
        Removed.delete().where(*theirs).execute()


def _as_json(row: Row) -> str:
    return json.dumps(asdict(row.product), ensure_ascii=False)

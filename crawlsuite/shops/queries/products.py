"""Reads a store's rows for the judge, and writes the products that it has passed."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from peewee import JOIN

from crawlsuite.extract.units import PIECE, in_latin
from crawlsuite.items import Product
from crawlsuite.shops.judge.ruling import Write
from crawlsuite.shops.queries.tables import Memory, Removed
from crawlsuite.shops.rows import GONE, Row, Stored
from crawlsuite.shops.sizes import other_options
from crawlsuite.storage.bulk import chunked, execute_many, upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    HUB_FIELDS,
    ITS_ROW,
    OWN_FIELDS,
    CrawledProduct,
    PriceEvent,
    ProductImage,
    ProductRow,
)
from crawlsuite.storage.timestamps import timestamp

Values = dict[str, Any]

STAND_IN = "auto-"
OFFER = ("price", "currency", "amount", "units")
_BEFORE_OPTIONS = " — "
_FIELDS = (*HUB_FIELDS, *OWN_FIELDS)


def load_store(store_id: int) -> Stored:
    stored, images = Stored(), _images(store_id)
    own = CrawledProduct
    query = (
        ProductRow.select(ProductRow.id, own.key, own.status, own.checked_at, own.sku_known)
        .select_extend(*(getattr(ProductRow, name) for name in HUB_FIELDS), *OWN_FIELDS.values())
        .join(own, JOIN.LEFT_OUTER, on=ITS_ROW)
        .where(ProductRow.crawler_id == store_id, ProductRow.url.is_null(False))
    )
    for id_, key, status, checked_at, is_sku, *values in db.execute(query.order_by(ProductRow.id)):
        given = {name: v for name, v in zip(_FIELDS, values, strict=True) if v is not None}
        product = Product(**given, images=images.get(id_, []))
        product.name = (product.name or "").removesuffix(_options_suffix(product))
        row = Row(key or "", product, status, id_, checked_at)
        if status:
            product.size_known, product.sku = (
                bool(product.size_known),
                product.sku if is_sku else None,
            )
            stored.rows.append(row)
        else:
            product.size_known = "amount" in given and in_latin(product.units) != PIECE.latin
            stored.uploads[product.url] = row
    removed = Removed.select(Removed.key, Removed.product).where(Removed.crawler_id == store_id)
    stored.rows += [
        Row(key, Product(**json.loads(text)), GONE) for key, text in db.execute(removed)
    ]
    if memory := Memory.get_or_none(Memory.crawler_id == store_id):
        stored.sources, stored.dead = set(json.loads(memory.sources)), set(json.loads(memory.dead))
    return stored


def remember(store_id: int, sources: Iterable[str], dead: Iterable[str]) -> None:
    values = {"sources": json.dumps(sorted(sources)), "dead": json.dumps(sorted(dead))}
    upsert(Memory, [values | {"crawler_id": store_id}], key=["crawler_id"])


def save_products(store_id: int, writes: Sequence[Write]) -> None:
    """Rows are updated in place, so their ids, matches and embeddings stay."""
    now, store = timestamp(), {"crawler_id": store_id}
    same = [write for write in writes if _is_as_stored(write)]
    other = [write for write in writes if not _is_as_stored(write)]
    for chunk in chunked(write.row for write in same):
        ProductRow.update(updated_at=now).where(ProductRow.id.in_([r.id for r in chunk])).execute()
        CrawledProduct.update(checked_at=now).where(
            CrawledProduct.crawler_id == store_id, CrawledProduct.key.in_([r.key for r in chunk])
        ).execute()

    _vacate(store_id, [w.old for w in other if w.old and w.old.product.url != w.row.product.url])
    values = {write: values_of(write.row) for write in other}
    hub = {w: _pick(v, HUB_FIELDS) | store | {"updated_at": now} for w, v in values.items()}
    upsert(ProductRow, (v | {"id": w.row.id} for w, v in hub.items() if w.row.id), key=["id"])
    upsert(ProductRow, (v for w, v in hub.items() if not w.row.id))
    own = ("url", "key", "status", "sku_known", *OWN_FIELDS)
    rows = (_pick(v, own) | store | {"checked_at": now} for v in values.values())
    upsert(CrawledProduct, rows, key=["crawler_id", "key"])
    _save_images(store_id, [w.row for w in other if not _has_its_images(w)])
    _name_currencies(store_id, other)
    for event in ("new", "repriced", "out_of_stock", "back_in_stock"):
        products = (v for w, v in values.items() if event in (w.event, w.stock_event))
        record_prices(store_id, event, products)


def set_status(store_id: int, statuses: dict[Row, str]) -> None:
    statement = "UPDATE crawlsuite_products SET status = ? WHERE crawler_id = ? AND key = ?"
    execute_many(statement, [(status, store_id, row.key) for row, status in statuses.items()])


def record_prices(store_id: int, event: str, products: Iterable[Values]) -> None:
    shared = {"crawler_id": store_id, "event": event, "seen_at": timestamp()}
    upsert(PriceEvent, (_pick(v, ("key", "url", "name", "sku", *OFFER)) | shared for v in products))


def values_of(row: Row) -> Values:
    return {name: getattr(row.product, name) for name in _FIELDS} | {
        "name": _stored_name(row.product),
        "key": row.key,
        "status": row.status,
        "sku": row.product.sku or stand_in_sku(row.key),
        "sku_known": bool(row.product.sku),
    }


def stand_in_sku(text: str) -> str:
    """The hub forbids a blank SKU. This one is stable, and plainly not the shop's."""
    return f"{STAND_IN}{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def _stored_name(product: Product) -> str:
    """The hub and the matcher know a variant by this column alone, so it shows the options."""
    name, suffix = product.name or "", _options_suffix(product)
    options = suffix.removeprefix(_BEFORE_OPTIONS)
    is_said = len(options) > 2 and name.casefold().endswith(f" {options.casefold()}")
    # Loading takes one suffix off, so a name that ends in it by itself needs a second.
    return name if is_said and not name.endswith(suffix) else name + suffix


def _options_suffix(product: Product) -> str:
    options = other_options(product.variant) if product.size_known else product.variant or ""
    return options and _BEFORE_OPTIONS + options


def _is_as_stored(write: Write) -> bool:
    old, row = write.old, write.row
    return old is not None and (old.product, old.status) == (row.product, row.status)


def _has_its_images(write: Write) -> bool:
    had = write.old.product.images if write.old and write.old.id else []
    return write.row.product.images == had


def _vacate(store_id: int, moving: Sequence[Row]) -> None:
    """Addresses are unique, and two products may swap theirs."""
    rows = [(f"#moving-{row.id}", store_id, row.product.url) for row in moving if row.id]
    for table in ("products", "crawlsuite_products"):
        execute_many(f"UPDATE {table} SET url = url || ? WHERE crawler_id = ? AND url = ?", rows)


def _name_currencies(store_id: int, writes: Sequence[Write]) -> None:
    """A row that was taken over has no currency in its history until its page is first read."""
    rows = [
        (w.row.product.currency, store_id, w.row.key)
        for w in writes
        if w.old and w.old.id and w.old.status and not (w.old.checked_at or w.old.product.currency)
    ]
    execute_many(
        "UPDATE crawlsuite_prices SET currency = ? "
        "WHERE crawler_id = ? AND key = ? AND currency IS NULL",
        rows,
    )


def _images(store_id: int) -> dict[int, list[str]]:
    query = ProductImage.select(ProductImage.product_id, ProductImage.url)
    query = query.join(ProductRow, on=ProductRow.id == ProductImage.product_id)
    images = defaultdict(list)
    for id_, url in db.execute(
        query.where(ProductRow.crawler_id == store_id).order_by(ProductImage.id)
    ):
        images[id_].append(url)
    return images


def _save_images(store_id: int, rows: list[Row]) -> None:
    for chunk in chunked(row.product for row in rows):
        query = ProductRow.select(ProductRow.url, ProductRow.id).where(
            ProductRow.crawler_id == store_id, ProductRow.url.in_([p.url for p in chunk])
        )
        ids = dict(db.execute(query).fetchall())
        ProductImage.delete().where(ProductImage.product_id.in_(list(ids.values()))).execute()
        images = ((ids[product.url], url) for product in chunk for url in product.images)
        upsert(ProductImage, ({"product_id": id_, "url": url} for id_, url in images))


def _pick(values: Values, columns: Iterable[str]) -> Values:
    return {column: values[column] for column in columns}

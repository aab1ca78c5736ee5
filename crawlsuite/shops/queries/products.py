"""Writes crawled products over the stored ones, keeping ids and whatever a page failed to give."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from peewee import JOIN

from crawlsuite.items import Product
from crawlsuite.storage.bulk import chunked, upsert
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

OWN_COLUMNS = ("key", "status", "sku_known", *OWN_FIELDS)
STAND_IN = "auto-"
OFFER = ("price", "currency", "amount", "units")


@dataclass
class ProductWriter:
    store_id: int
    keep_details: bool = True
    had: Counter[str] = field(default_factory=Counter)  # Stored products that have each detail,
    lost: Counter[str] = field(default_factory=Counter)  # and those whose page no longer gives it.

    def write(self, products: Mapping[str, Product]) -> Counter[str]:
        """Store products, given by key. Count them as new, changed or unchanged."""
        stored = stored_products(self.store_id, products)
        strangers = {item.url: key for key, item in products.items() if key not in stored}
        for row in _select(self.store_id, ProductRow.url, strangers):
            stored[strangers[row["url"]]] = row  # Uploaded, or written by an earlier worker.
        new: list[Values] = []
        changed: list[Values] = []
        unchanged: list[Values] = []
        for key, item in products.items():
            values, old = _values(key, item), stored.get(key)
            if old is None:
                new.append(values)
            else:
                self._inherit(values, old)
                (unchanged if values == old else changed).append(values)
        self._save(new, changed, unchanged)
        self._save_images(new + [v for v in changed if v["images"] != stored[v["key"]]["images"]])
        events = defaultdict(list, new=new.copy())
        for values in changed:
            if event := _price_event(values, stored[values["key"]]):
                events[event].append(values)
        for event, rows in events.items():
            record_prices(self.store_id, event, rows)
        return Counter(new=len(new), changed=len(changed), unchanged=len(unchanged))

    def _inherit(self, values: Values, old: Values) -> None:
        """A detail that a page no longer gives is more often a broken selector than a change."""
        values.update(id=old["id"], url=old["url"], currency=values["currency"] or old["currency"])
        had, has = _details(old), _details(values)
        for detail, kept in had.items():
            self.had[detail] += 1
            if detail not in has and self.keep_details:
                self.lost[detail] += 1
                values.update(kept)
                if detail == "size" and values["price"] != old["price"]:
                    values["size_known"] = False  # The pack may have changed with the price.

    def _save(self, new: list[Values], changed: list[Values], unchanged: list[Values]) -> None:
        store, now = {"crawler_id": self.store_id}, timestamp()
        seen = store | {"updated_at": now}
        upsert(ProductRow, (_pick(v, HUB_FIELDS) | seen for v in new))
        upsert(ProductRow, (_pick(v, ("id", *HUB_FIELDS)) | seen for v in changed), key=["id"])
        upsert(
            CrawledProduct,
            (_pick(values, ("url", *OWN_COLUMNS)) | store for values in new + changed),
            key=["crawler_id", "key"],
        )
        for chunk in chunked(values["id"] for values in unchanged):
            ProductRow.update(updated_at=now).where(ProductRow.id.in_(chunk)).execute()

    def _save_images(self, products: list[Values]) -> None:
        for chunk in chunked(products):
            rows = ProductRow.select(ProductRow.url, ProductRow.id).where(
                ProductRow.crawler_id == self.store_id,
                ProductRow.url.in_([values["url"] for values in chunk]),
            )
            ids = dict(db.execute(rows).fetchall())
            ProductImage.delete().where(ProductImage.product_id.in_(list(ids.values()))).execute()
            images = ((ids[v["url"]], url) for v in chunk for url in v["images"])
            upsert(ProductImage, ({"product_id": id_, "url": url} for id_, url in images))


def stored_products(store_id: int, keys: Iterable[str]) -> dict[str, Values]:
    return {row["key"]: row for row in _select(store_id, CrawledProduct.key, keys)}


def stored_items(store_id: int, keys: Iterable[str]) -> list[Product]:
    """The stored products as their spider would yield them."""
    items = []
    for values in stored_products(store_id, keys).values():
        item = Product(**_pick(values, Product.__dataclass_fields__))
        item.size_known, item.sku = bool(item.size_known), item.sku if values["sku_known"] else None
        items.append(item)
    return items


def record_prices(store_id: int, event: str, products: Iterable[Values]) -> None:
    shared = {"crawler_id": store_id, "event": event, "seen_at": timestamp()}
    upsert(PriceEvent, (_pick(v, ("key", "url", "name", "sku", *OFFER)) | shared for v in products))


def stand_in_sku(text: str) -> str:
    """The hub forbids a blank SKU. This one is stable, and plainly not the shop's."""
    return f"{STAND_IN}{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def _select(store_id: int, column: Any, wanted: Iterable[str]) -> list[Values]:
    columns = [getattr(ProductRow, name) for name in ("id", *HUB_FIELDS)]
    columns += [getattr(CrawledProduct, name) for name in OWN_COLUMNS]
    query = ProductRow.select(*columns).join(CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
    names = [column.name for column in columns]
    found: list[Values] = []
    for chunk in chunked(wanted):
        chosen = query.where(column.model.crawler_id == store_id, column.in_(chunk))
        rows: dict[int, Values] = {
            row[0]: dict(zip(names, row, strict=True), images=[]) for row in db.execute(chosen)
        }
        if rows:
            images = ProductImage.select(ProductImage.product_id, ProductImage.url)
            images = images.where(ProductImage.product_id.in_(list(rows))).order_by(ProductImage.id)
            for product_id, url in db.execute(images):
                rows[product_id]["images"].append(url)
        found += rows.values()
    return found


def _values(key: str, item: Product) -> Values:
    return {name: getattr(item, name) for name in Product.__dataclass_fields__} | {
        "key": key,
        "status": "listed",
        "sku": item.sku or stand_in_sku(key),
        "sku_known": bool(item.sku),
    }


def _details(values: Values) -> dict[str, Values]:
    """The optional details that a product has, each with the columns that hold it."""
    details = {n: {n: values[n]} for n in ("category", "description", "images") if values[n]}
    if values["sku_known"] != 0:  # None, on a row that crawlsuite has yet to crawl.
        details["sku"] = {"sku": values["sku"], "sku_known": True}
    if values["size_known"] or (values["amount"] and values["units"] not in (None, "шт")):
        details["size"] = _pick(values, ("amount", "units"))
        details["size"]["size_known"] = values["size_known"] != 0
    return details


def _price_event(values: Values, old: Values) -> str | None:
    if old["status"] in (None, "gone"):
        return "new"
    return "repriced" if _pick(values, OFFER) != _pick(old, OFFER) else None


def _pick(values: Values, columns: Iterable[str]) -> Values:
    return {column: values[column] for column in columns}

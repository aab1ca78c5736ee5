"""Our products as our own shop's platform knows them, and the stores beside which they stand."""

from typing import Any

from crawlsuite.shops.queries.products import STAND_IN
from crawlsuite.storage.database import db
from crawlsuite.storage.details import PLATFORM_DETAILS, select_benchmarks
from crawlsuite.storage.models import Benchmark, Store

Item = dict[str, Any]


def shop_items(hub_id: int) -> list[Item]:
    """In the order in which they were loaded. A SKU that we made up is None."""
    columns = {name: getattr(Benchmark, name) for name in ("id", "sku", "name", "price")}
    columns |= PLATFORM_DETAILS
    query = select_benchmarks(*columns.values()).where(Benchmark.hub_id == hub_id)
    rows = db.execute(query.order_by(Benchmark.id))
    items = (dict(zip(columns, row, strict=True)) for row in rows)
    return [item | {"sku": None} if item["sku"].startswith(STAND_IN) else item for item in items]


def store_names(hub_id: int) -> dict[int, str]:
    query = Store.select(Store.id, Store.name).where(Store.hub_id == hub_id)
    return dict(db.execute(query.order_by(Store.name, Store.id)).fetchall())

"""Our own shop's last export as it stood, which the file of new prices for that shop is made from.

Benchmarks will not do. They lack the rows that were skipped, and keep those that have gone.
"""

import json

from peewee import CompositeKey, IntegerField, TextField

from crawlsuite.loading.source import ShopRows
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, in_turns
from crawlsuite.storage.models import Table
from crawlsuite.storage.timestamps import timestamp


class ShopRow(Table):
    hub_id = IntegerField()
    key = TextField()  # Shopify's handle, or WooCommerce's ID.
    cells = TextField()
    loaded_at = TextField()

    class Meta:
        table_name = "crawlsuite_shop_rows"
        primary_key = CompositeKey("hub_id", "key")


def keep_shop_rows(hub_id: int, shop_rows: ShopRows) -> None:
    shared = {"hub_id": hub_id, "loaded_at": timestamp()}
    rows = (shared | {"key": key, "cells": json.dumps(cells)} for key, cells in shop_rows.items())
    for chunk in in_turns(chunked(rows)):
        upsert(ShopRow, chunk, key=["hub_id", "key"])


def shop_rows_since(hub_id: int, since: str) -> ShopRows:
    query = ShopRow.select(ShopRow.key, ShopRow.cells)
    rows = db.execute(query.where(ShopRow.hub_id == hub_id, ShopRow.loaded_at >= since))
    return {key: json.loads(cells) for key, cells in rows}

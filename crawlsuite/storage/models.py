"""The tables shared with the hub, and what crawlsuite knows about their products."""

from dataclasses import fields
from typing import Any

from peewee import (
    AutoField,
    BareField,
    BlobField,
    BooleanField,
    CompositeKey,
    DateTimeField,
    FloatField,
    IntegerField,
    Model,
    TextField,
    fn,
)

from crawlsuite.items import Product
from crawlsuite.storage.database import db
from crawlsuite.storage.timestamps import timestamp

DEFAULT_HUB = 1
LARGEST_ID = 2**31 - 1  # The hub reads ids as 32-bit integers.
HAND_MADE = 1.0  # The `distance` that marks a match added by a person.


class Table(Model):
    class Meta:
        database = db


class Store(Table):
    id = AutoField()
    hub_id = IntegerField()
    name = TextField()
    url = TextField()
    selector = TextField()
    processing = BooleanField(default=False)
    updated_at = DateTimeField(default=timestamp)
    num_products = IntegerField(default=0)

    class Meta:
        table_name = "crawlers"


class Category(Table):
    id = AutoField()
    hub_id = IntegerField()
    name = TextField()
    embedding = BlobField(null=True)
    created_at = DateTimeField(default=timestamp)
    updated_at = DateTimeField(default=timestamp)

    class Meta:
        table_name = "categories"


class ProductRow(Table):
    id = AutoField()
    crawler_id = IntegerField()
    name = TextField()
    sku = TextField()
    category = TextField(null=True)
    units = TextField(null=True)
    price = FloatField()
    amount = FloatField(null=True)
    description = TextField(null=True)
    url = TextField(null=True)
    created_at = DateTimeField(default=timestamp)
    updated_at = DateTimeField(default=timestamp)
    embedding = BlobField(null=True)
    category_id = IntegerField(null=True)
    category_assignment_source = TextField(default="automatic")

    class Meta:
        table_name = "products"


class ProductImage(Table):
    id = AutoField()
    product_id = IntegerField()
    url = TextField()

    class Meta:
        table_name = "product_images"


class Benchmark(Table):
    id = AutoField()
    hub_id = IntegerField()
    name = TextField()
    sku = TextField()
    category = TextField()
    units = TextField()
    price = FloatField()
    amount = FloatField()
    description = TextField()
    created_at = DateTimeField(default=timestamp)
    updated_at = DateTimeField(default=timestamp)
    embedding = BlobField(null=True)
    processing = BooleanField(default=False)
    num_products = IntegerField(default=0)

    class Meta:
        table_name = "benchmarks"


class Match(Table):
    product_id = IntegerField()
    benchmark_id = IntegerField()
    distance = FloatField()  # A similarity, despite its name.

    class Meta:
        table_name = "product_benchmark"
        primary_key = CompositeKey("product_id", "benchmark_id")


class CrawledProduct(Table):
    """A product that crawlsuite itself has crawled. It joins `products` on (crawler_id, url)."""

    crawler_id = IntegerField()
    key = TextField()  # Stays the same whichever URL leads to the product.
    url = TextField()
    status = TextField()  # One of those in shops.rows.
    sku_known = BooleanField()
    checked_at = DateTimeField(null=True)

    class Meta:
        table_name = "crawlsuite_products"
        primary_key = CompositeKey("crawler_id", "key")


_FIELDS = [field.name for field in fields(Product) if field.name != "images"]
HUB_FIELDS = tuple(name for name in _FIELDS if name in ProductRow._meta.fields)
# The hub's tables have no column for a product's other fields.
OWN_FIELDS: dict[str, Any] = {
    name: BareField(null=True) for name in _FIELDS if name not in HUB_FIELDS
}
for _name, _column in OWN_FIELDS.items():
    CrawledProduct._meta.add_field(_name, _column)


class PriceEvent(Table):
    """Price history. It repeats the name and URL, since it outlives the product's row."""

    id = AutoField()
    crawler_id = IntegerField()
    key = TextField()
    event = TextField()  # new, repriced, gone, out_of_stock or back_in_stock
    url = TextField()
    name = TextField()
    sku = TextField()
    price = FloatField()
    currency = TextField(null=True)
    amount = FloatField(null=True)
    units = TextField(null=True)
    seen_at = DateTimeField()

    class Meta:
        table_name = "crawlsuite_prices"


class PriceLoad(Table):
    """When a file last gave a product's price. A row that reuses the id is newer, so it is safe."""

    product_id = IntegerField(primary_key=True)
    loaded_at = DateTimeField()

    class Meta:
        table_name = "crawlsuite_price_loads"


ITS_ROW = (ProductRow.crawler_id == CrawledProduct.crawler_id) & (
    ProductRow.url == CrawledProduct.url
)
# A product's `PriceEvent.key`, whether it was crawled or loaded.
HISTORY_KEY = fn.COALESCE(CrawledProduct.key, ProductRow.url, ProductRow.sku)

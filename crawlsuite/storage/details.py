"""Brand, barcode, maker's code and cost, which the hub's tables have no column for."""

from collections.abc import Iterable
from typing import Any

from peewee import JOIN, FloatField, IntegerField, TextField, fn

from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.models import (
    ITS_ROW,
    OWN_FIELDS,
    Benchmark,
    CrawledProduct,
    ProductRow,
    Table,
)

IDENTIFIERS = ("brand", "gtin", "mpn")
OPTIONS = tuple(f"option{n}_{part}" for n in (1, 2, 3) for part in ("name", "value"))


class Details(Table):
    """Loaded values. Ids are reused, so they hold only while the row's owner and SKU do."""

    row_id = IntegerField(primary_key=True)
    sku = TextField()
    brand = TextField(null=True)
    gtin = TextField(null=True)
    mpn = TextField(null=True)


class BenchmarkDetails(Details):
    hub_id = IntegerField()
    cost = FloatField(null=True)
    handle = TextField(null=True)  # With the options, it names a variant in Shopify.
    option1_name = TextField(null=True)
    option1_value = TextField(null=True)
    option2_name = TextField(null=True)
    option2_value = TextField(null=True)
    option3_name = TextField(null=True)
    option3_value = TextField(null=True)
    woocommerce_id = TextField(null=True)
    regular_price = FloatField(null=True)  # Only while the price is a sale price.

    class Meta:
        table_name = "crawlsuite_benchmark_details"


class ProductDetails(Details):
    crawler_id = IntegerField()
    url = TextField(null=True)  # A shop may give one SKU to every size.

    class Meta:
        table_name = "crawlsuite_product_details"


# The columns that `select_benchmarks` and `select_products` add. What was crawled comes first.
BENCHMARK_DETAILS: dict[str, Any] = {
    name: getattr(BenchmarkDetails, name) for name in (*IDENTIFIERS, "cost")
}
# Kept from a shop platform's export, to write the file that it imports.
PLATFORM_DETAILS: dict[str, Any] = {
    name: getattr(BenchmarkDetails, name)
    for name in ("handle", *OPTIONS, "woocommerce_id", "regular_price")
}
PRODUCT_DETAILS: dict[str, Any] = {
    name: fn.COALESCE(OWN_FIELDS[name], getattr(ProductDetails, name)) for name in IDENTIFIERS
}


def save_details(table: type[Details], rows: Iterable[dict[str, Any]]) -> None:
    """From whole rows. Blanks are written too, over what an earlier row with that id has left."""
    names = [name for name in table._meta.sorted_field_names if name != "row_id"]
    details = ({"row_id": row["id"], **{name: row[name] for name in names}} for row in rows)
    upsert(table, details, key=["row_id"])


def select_benchmarks(*columns: Any) -> Any:
    """A query on benchmarks, which may also use `BENCHMARK_DETAILS` and `PLATFORM_DETAILS`."""
    its_details = (
        (BenchmarkDetails.row_id == Benchmark.id)
        & (BenchmarkDetails.hub_id == Benchmark.hub_id)
        & (BenchmarkDetails.sku == Benchmark.sku)
    )
    return Benchmark.select(*columns).join(BenchmarkDetails, JOIN.LEFT_OUTER, on=its_details)


def select_products(*columns: Any) -> Any:
    """A query on products, which may also use `CrawledProduct` and `PRODUCT_DETAILS`."""
    its_details = (
        (ProductDetails.row_id == ProductRow.id)
        & (ProductDetails.crawler_id == ProductRow.crawler_id)
        & (ProductDetails.sku == ProductRow.sku)
        & (fn.COALESCE(ProductDetails.url, "") == fn.COALESCE(ProductRow.url, ""))
    )
    query = ProductRow.select(*columns).join(CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
    return query.join(ProductDetails, JOIN.LEFT_OUTER, on=its_details)

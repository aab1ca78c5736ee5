"""The currency of loaded prices: one for a store's uploads, and one for a hub's benchmarks."""

from contextlib import suppress
from typing import Any, Literal

from peewee import CompositeKey, IntegerField, OperationalError, TextField, fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import OWN_FIELDS, Benchmark, CrawledProduct, ProductRow, Table

Owner = Literal["store", "hub", "inferred"]  # The last is a hub whose price list names none.


class LoadedCurrency(Table):
    owner = TextField()
    owner_id = IntegerField()
    currency = TextField()

    class Meta:
        table_name = "crawlsuite_currencies"
        primary_key = CompositeKey("owner", "owner_id")


def currency_of(owner: Owner, owner_id: Any) -> Any:
    is_its = LoadedCurrency.owner == owner, LoadedCurrency.owner_id == owner_id
    return LoadedCurrency.select(LoadedCurrency.currency).where(*is_its)


# For a query that joins products to what has been crawled of them.
PRODUCT_CURRENCY = fn.COALESCE(OWN_FIELDS["currency"], currency_of("store", ProductRow.crawler_id))


def loaded_currency(owner: Owner, owner_id: int) -> str | None:
    currency: str | None = currency_of(owner, owner_id).scalar()
    return currency


def keep_inferred(hub_id: int, currency: str | None) -> None:
    """A report must not fail for want of the right to write. The next one tries again."""
    if currency and Benchmark.select().where(Benchmark.hub_id == hub_id).exists():
        row = {"owner": "inferred", "owner_id": hub_id, "currency": currency}
        with suppress(OperationalError), db.atomic():
            upsert(LoadedCurrency, [row], key=["owner", "owner_id"])


def keep_currency(owner: Owner, owner_id: int, currency: str | None) -> None:
    if currency is None:
        return
    earlier = loaded_currency(owner, owner_id)
    if owner == "store":
        crawled = CrawledProduct.select(OWN_FIELDS["currency"]).distinct()
        seen = set(crawled.where(CrawledProduct.crawler_id == owner_id).scalars()) - {None}
        earlier = " and ".join(sorted(seen)) if seen and currency not in seen else earlier
    if earlier not in (None, currency):
        raise CrawlsuiteError(
            f"These prices are in {currency}, but the {owner}'s earlier ones are in {earlier}."
        )
    row = {"owner": owner, "owner_id": owner_id, "currency": currency}
    upsert(LoadedCurrency, [row], key=["owner", "owner_id"])

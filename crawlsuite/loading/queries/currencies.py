"""The currency of loaded prices: one for a store's uploads, and one for a hub's benchmarks."""

from typing import Any, Literal

from peewee import CompositeKey, IntegerField, TextField, fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.models import OWN_FIELDS, CrawledProduct, ProductRow, Table

Owner = Literal["store", "hub"]


class LoadedCurrency(Table):
    owner = TextField()
    owner_id = IntegerField()
    currency = TextField()

    class Meta:
        table_name = "crawlsuite_currencies"
        primary_key = CompositeKey("owner", "owner_id")


def _of(owner: Owner, owner_id: Any) -> Any:
    is_its = LoadedCurrency.owner == owner, LoadedCurrency.owner_id == owner_id
    return LoadedCurrency.select(LoadedCurrency.currency).where(*is_its)


# For a query that joins products to what has been crawled of them.
PRODUCT_CURRENCY = fn.COALESCE(OWN_FIELDS["currency"], _of("store", ProductRow.crawler_id))


def loaded_currency(owner: Owner, owner_id: int) -> str | None:
    currency: str | None = _of(owner, owner_id).scalar()
    return currency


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

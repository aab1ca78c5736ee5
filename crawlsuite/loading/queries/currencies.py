"""The currency of loaded prices: one for a store's uploads, and one for a hub's benchmarks."""

from contextlib import suppress
from typing import Any, Literal

from peewee import CompositeKey, IntegerField, OperationalError, TextField, fn

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.currencies import agreed_currency, currency_code
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.models import OWN_FIELDS, Benchmark, CrawledProduct, ProductRow, Table

# "inferred" is a hub whose price list names no currency. "sign" is a store whose files give only a
# sign that several share, so that its products have no currency.
Owner = Literal["store", "sign", "hub", "inferred"]
STORE_OWNERS = ["store", "sign"]


class LoadedCurrency(Table):
    owner = TextField()
    owner_id = IntegerField()
    currency = TextField()  # An ISO code, or a sign that several share, such as `$`.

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


def keep_inferred(hub_id: int, currency: str) -> None:
    """A report must not fail for want of the right to write. The next one tries again."""
    if Benchmark.select().where(Benchmark.hub_id == hub_id).exists():
        row = {"owner": "inferred", "owner_id": hub_id, "currency": currency}
        with suppress(OperationalError), db.atomic():
            upsert(LoadedCurrency, [row], key=["owner", "owner_id"])


def keep_currency(
    owner: Owner, owner_id: int, currency: str | None, is_correction: bool = False
) -> None:
    if currency is None:
        return
    crawled = _crawled_currencies(owner_id) if owner == "store" else []
    owners = STORE_OWNERS if owner == "store" else [owner]
    its = LoadedCurrency.owner.in_(owners), LoadedCurrency.owner_id == owner_id
    stored = LoadedCurrency.select(LoadedCurrency.currency).where(*its)
    loaded = None if is_correction else stored.scalar()
    agreed = {agreed_currency(earlier, currency) for earlier in crawled or [loaded or currency]} - {
        None
    }
    if not agreed:
        remedy = "" if crawled else " To change that, give both --currency and --replace."
        raise CrawlsuiteError(
            f"These prices are in {currency}, but the {owner}'s earlier ones are in "
            f"{' and '.join(crawled) or loaded}.{remedy}"
        )
    exact = loaded if loaded in agreed else agreed.pop() if len(agreed) == 1 else currency
    is_sign = owner == "store" and not currency_code(exact)
    LoadedCurrency.delete().where(*its).execute()
    LoadedCurrency.insert(
        owner="sign" if is_sign else owner, owner_id=owner_id, currency=exact
    ).execute()


def _crawled_currencies(store_id: int) -> list[str]:
    query = CrawledProduct.select(OWN_FIELDS["currency"]).distinct()
    return sorted(filter(None, query.where(CrawledProduct.crawler_id == store_id).scalars()))

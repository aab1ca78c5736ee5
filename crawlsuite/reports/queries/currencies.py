"""The currencies that a hub's stores use."""

from typing import Any

from peewee import fn

from crawlsuite.loading.queries.currencies import currency_of
from crawlsuite.storage.database import db
from crawlsuite.storage.models import OWN_FIELDS, CrawledProduct, PriceEvent, Store


def outer_currencies(hub_id: int) -> set[str]:
    """Each store's first and last in the alphabet, which an index gives at once.

    That is enough to tell whether the hub has none, one or several.
    """
    return {currency for row in _todays(hub_id) for currency in row if currency}


def first_currencies(hub_id: int) -> set[str]:
    """The same, but a store that has switched counts with the currency that it began with."""
    # With `+ 0`, SQLite stops at the first row instead of sorting all the store's history.
    named = PriceEvent.select(PriceEvent.currency).where(
        PriceEvent.crawler_id + 0 == Store.id, PriceEvent.currency.is_null(False)
    )
    found: set[str] = set()
    for *todays, first in _todays(hub_id, named.order_by(PriceEvent.id).limit(1)):
        currencies = set(filter(None, todays))
        found |= {first} if first and len(currencies) == 1 else currencies
    return found


def unsettled_signs(hub_id: int) -> dict[str, str]:
    """By store, the sign of those whose files have only one that several currencies share."""
    query = Store.select(Store.name, currency_of("sign", Store.id)).where(Store.hub_id == hub_id)
    return {name: sign for name, sign in db.execute(query.order_by(Store.name)) if sign}


def _todays(hub_id: int, *more: Any) -> Any:
    ends = (
        CrawledProduct.select(end(OWN_FIELDS["currency"])).where(
            CrawledProduct.crawler_id == Store.id
        )
        for end in (fn.MIN, fn.MAX)
    )
    query = Store.select(currency_of("store", Store.id), *ends, *more)
    return db.execute(query.where(Store.hub_id == hub_id))

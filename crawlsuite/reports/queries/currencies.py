"""The currencies that a hub's stores use."""

from peewee import JOIN, fn

from crawlsuite.loading.queries.currencies import PRODUCT_CURRENCY, currency_of
from crawlsuite.storage.database import db
from crawlsuite.storage.models import (
    ITS_ROW,
    OWN_FIELDS,
    CrawledProduct,
    PriceEvent,
    ProductRow,
    Store,
)


def outer_currencies(hub_id: int) -> set[str]:
    """Each store's first and last in the alphabet, which an index gives at once.

    That is enough to tell whether the hub has none, one or several.
    """
    ends = (
        CrawledProduct.select(end(OWN_FIELDS["currency"])).where(
            CrawledProduct.crawler_id == Store.id
        )
        for end in (fn.MIN, fn.MAX)
    )
    query = Store.select(currency_of("store", Store.id), *ends).where(Store.hub_id == hub_id)
    return {currency for row in db.execute(query) for currency in row if currency}


def currencies_by_use(hub_id: int) -> list[str]:
    """The commonest first, as the products were first seen, since a shop may have switched."""
    stores = Store.select(Store.id).where(Store.hub_id == hub_id)
    at_first = PriceEvent.select(PriceEvent.currency.alias("code")).where(
        PriceEvent.crawler_id.in_(stores), PriceEvent.event == "new"
    )
    today = (
        ProductRow.select(PRODUCT_CURRENCY.alias("code"))
        .join(CrawledProduct, JOIN.LEFT_OUTER, on=ITS_ROW)
        .where(ProductRow.crawler_id.in_(stores))
    )
    found: list[str] = []
    for rows in (at_first.alias("seen"), today.alias("seen")):
        counts = rows.select_from(rows.c.code).group_by(rows.c.code)
        found += (code for (code,) in db.execute(counts.order_by(fn.COUNT(1).desc(), rows.c.code)))
    return list(dict.fromkeys(filter(None, found)))

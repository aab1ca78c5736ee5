"""Makes crawled products of the rows that another program has written for a store's site."""

from collections.abc import Callable, Collection

from crawlsuite.extract.urls import belongs_to, is_web_url
from crawlsuite.shops.queries.products import OFFER, values_of
from crawlsuite.shops.rows import LISTED, Row, Stored, free_key
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, in_turns
from crawlsuite.storage.details import ProductDetails
from crawlsuite.storage.models import CrawledProduct, PriceEvent, ProductRow


def find_inherited(store_id: int, stored: Stored, sites: Collection[str]) -> list[Row]:
    """The rows on these sites that crawlsuite has neither crawled nor loaded from a file."""
    if not stored.uploads:
        return []
    queries = (
        ProductDetails.select(ProductDetails.url).where(ProductDetails.crawler_id == store_id),
        # Release 0.1 left only a price of what it loaded.
        PriceEvent.select(PriceEvent.key).where(PriceEvent.crawler_id == store_id).distinct(),
    )
    loaded = {url for query in queries for (url,) in db.execute(query)}
    homes = set(filter(is_web_url, sites))
    return [
        row
        for url, row in stored.uploads.items()
        if url not in loaded and is_web_url(url) and any(belongs_to(url, home) for home in homes)
    ]


def take_over(store_id: int, stored: Stored, rows: list[Row], key_of: Callable[[str], str]) -> None:
    """The hub's tables stay as they are. From here on, the judge rules on these rows too."""
    keys = {row.key for row in stored.rows}
    for chunk in in_turns(chunked(rows)):
        for row in chunk:
            url = row.product.url
            row.key, row.status = free_key(url, key_of, keys), LISTED
            stored.rows.append(stored.uploads.pop(url))
        _record(store_id, chunk)


def _record(store_id: int, rows: list[Row]) -> None:
    """A row's history begins with the price that it has, on the day that it got it."""
    dates = ProductRow.select(ProductRow.id, ProductRow.updated_at)
    written_at = dict(db.execute(dates.where(ProductRow.id.in_([r.id for r in rows]))).fetchall())
    own, events = [], []
    for row in rows:
        values = values_of(row) | {"crawler_id": store_id, "event": "new"}
        place = "crawler_id", "key", "url"
        own.append({name: values[name] for name in (*place, "status", "sku_known", "size_known")})
        if row.product.price and row.id in written_at:
            event = {name: values[name] for name in (*place, "event", "name", "sku", *OFFER)}
            events.append(event | {"seen_at": written_at[row.id]})
    upsert(CrawledProduct, own)
    upsert(PriceEvent, events)

"""What a store's file means for its offers: which are confirmed, and which are other products."""

from collections.abc import Iterator

from crawlsuite.loading.identity import Row, size_of
from crawlsuite.loading.queries.uploads import Batch
from crawlsuite.matching.queries.matched import forget_matched
from crawlsuite.shops.identity.names import Names
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import db
from crawlsuite.storage.details import IDENTIFIERS
from crawlsuite.storage.models import Match, PriceEvent, PriceLoad, ProductRow, Store
from crawlsuite.storage.pairs import Pair, Verdict, end_matches
from crawlsuite.storage.timestamps import timestamp

_SAME_PRODUCT = 0.8  # The likeness of two names. A new title only adds or drops words.


class Consequences:
    """Make it before the file is saved."""

    def __init__(self, store: Store) -> None:
        self._store, self._now = store, timestamp()
        self._removed = list(_removed_with_verdicts(store.id))
        # Weighing every name takes long, so it is done before the write lock is taken.
        self._names: Names | None = None
        if _has_matches_or_verdicts(store.id):
            names = ProductRow.select(ProductRow.name).where(ProductRow.crawler_id == store.id)
            self._names = Names([*names.scalars(), *(row["name"] for row in self._removed)])

    def draw(self, batch: Batch) -> None:
        loads = ({"product_id": id_, "loaded_at": self._now} for id_ in batch.priced_ids)
        upsert(PriceLoad, loads, key=["product_id"])
        changes = [(old, row) for old, row in batch.changes if _evidence(old) != _evidence(row)]
        if not (batch.new or changes):
            return
        forget_matched(self._store.hub_id)
        if not self._names:
            return
        newcomers = {row[key]: row for row in batch.new for key in ("sku", "url") if row[key]}
        for old in self._removed:
            if row := newcomers.get(old["url"]) or newcomers.get(old["sku"]):
                changes.append((old, row))
        ended = (old for old, row in changes if _is_another(self._names, old["name"], row["name"]))
        end_matches(self._store.id, [(old["id"], old["url"], old["sku"]) for old in ended])


def _is_another(names: Names, old: str, new: str) -> bool:
    return old != new and names.likeness(old, new) < _SAME_PRODUCT


def _has_matches_or_verdicts(store_id: int) -> bool:
    its_ids = ProductRow.select(ProductRow.id).where(ProductRow.crawler_id == store_id)
    queries = (
        Verdict.select().where(Verdict.crawler_id == store_id),
        Pair.select().where(Pair.crawler_id == store_id),
        Match.select().where(Match.product_id.in_(its_ids)),
    )
    return any(query.exists() for query in queries)


def _evidence(row: Row) -> tuple[object, ...]:
    return row["name"], row["sku"], size_of(row), *(row[name] for name in IDENTIFIERS)


def _removed_with_verdicts(store_id: int) -> Iterator[Row]:
    """Their verdicts wait for them to return. The history knows what they were called."""
    its_rows = ProductRow.select().where(ProductRow.crawler_id == store_id)
    urls = its_rows.select(ProductRow.url).where(ProductRow.url.is_null(False))
    has_left = (Verdict.product_url.is_null(False) & Verdict.product_url.not_in(urls)) | (
        Verdict.product_url.is_null() & Verdict.product_sku.not_in(its_rows.select(ProductRow.sku))
    )
    keys = Verdict.select(Verdict.product_url, Verdict.product_sku).distinct()
    for url, sku in db.execute(keys.where(Verdict.crawler_id == store_id, has_left)).fetchall():
        its = PriceEvent.crawler_id == store_id, PriceEvent.key == (url or sku)
        last = PriceEvent.select(PriceEvent.name).where(*its).order_by(PriceEvent.id.desc())
        if name := last.scalar():
            yield {"id": None, "url": url, "sku": sku, "name": name}

"""The `prices` and `changes` exports."""

from collections.abc import Iterator
from functools import cache, lru_cache

from crawlsuite.extract.units import is_cyrillic, spelt
from crawlsuite.matching.entries import pack_size
from crawlsuite.reports.prices import (
    Comparison,
    Offer,
    compare,
    difference,
    gap,
    known_price,
    like_for_like,
    money_of,
    size_label,
)
from crawlsuite.reports.queries.exports import Export, Row, chosen_stores, other_hubs
from crawlsuite.reports.queries.history import Change, Listing, pairings, price_changes
from crawlsuite.storage.models import DEFAULT_HUB

OURS = (
    *("benchmark_id", "sku", "name", "our_price", "our_currency", "our_size", "unit"),
    *("our_unit_price", "cheapest", "median", "vs_cheapest_percent", "vs_median_percent", "rank"),
)
THEIRS = (
    *("store_id", "store", "product_id", "product", "url", "score", "is_confirmed"),
    *("is_other_size", "price", "currency", "size", "unit_price", "vs_store_percent", "excluded"),
    *("checked_at", "regular_price"),
)
CHANGES = (
    *("seen_at", "store", "change", "sku", "name", "url", "old_price", "old_currency", "old_size"),
    *("new_price", "new_currency", "new_size", "change_percent"),
)
MATCHED = ("our_sku", "our_price", "gap_percent")


def prices(hub: int = DEFAULT_HUB, currency: str | None = None) -> Export:
    """A row for each benchmark and store. A benchmark that no store sells has one too."""

    def rows() -> Iterator[Row]:
        for ours in compare(hub, currency=currency):
            best = [_theirs(ours, offer) for offer in ours.offers if offer.is_best]
            yield from ((*_ours(ours), *theirs) for theirs in best or [[None] * len(THEIRS)])

    return Export((*OURS, *THEIRS), rows(), other_hubs(hub))


def changes(
    since: str | None = None,
    store: str | None = None,
    hub: int | None = None,
    matched: bool = False,
    currency: str | None = None,
) -> Export:
    """With `matched`, a row for each change and each of our products that it bears on."""
    stores = chosen_stores(store, hub)
    found = price_changes(since, stores, matched=matched)
    if not matched:
        return Export(CHANGES, map(_change, found))
    paired, money = pairings(stores), cache(money_of)

    def rows() -> Iterator[Row]:
        for change in found:
            theirs = change.new or change.old
            for each in paired.get(change.place, ()):
                versus = gap(each, theirs, money(each.hub_id, currency)) if theirs else None
                yield (
                    *_change(change),
                    each.ours.sku,
                    known_price(each.ours.price),
                    _percent(versus),
                )

    return Export((*CHANGES, *MATCHED), rows())


def _change(change: Change) -> Row:
    seen_at, shop, event, sku, url, _, old, new = change
    percent = None
    if old and new and old[2:] == new[2:] and old.name == new.name:  # Nearly all: only the price.
        percent = _percent(difference(known_price(new.price), known_price(old.price)))
    elif old and new:
        percent = _percent(like_for_like(old, new))
        if old.units:  # Older history may be in the other script.
            old = old._replace(units=spelt(old.units, cyrillic=is_cyrillic(new.units, new.name)))
    name = new.name if new else old and old.name
    return seen_at, shop, event, sku, name, url, *_listing(old), *_listing(new), percent


def _ours(ours: Comparison) -> Row:
    return (
        *(ours.benchmark_id, ours.sku, ours.name, ours.price, ours.currency, ours.size, ours.unit),
        *map(_rounded, (ours.unit_price, ours.cheapest, ours.median)),
        *(_percent(ours.vs_cheapest), _percent(ours.vs_median), ours.rank),
    )


def _theirs(ours: Comparison, offer: Offer) -> Row:
    versus = None if offer.excluded else difference(ours.unit_price, offer.unit_price)
    return (
        *(offer.store_id, offer.store, offer.product_id, offer.name, offer.url),
        *(_rounded(offer.score), offer.is_confirmed, offer.is_other_size),
        *(offer.price, offer.currency, offer.size, _rounded(offer.unit_price)),
        *(_percent(versus), offer.excluded, offer.checked_at, offer.regular_price),
    )


def _listing(listing: Listing | None) -> Row:
    if listing is None:
        return None, None, None
    name, price, currency, amount, units = listing
    return known_price(price), currency, _size(name, amount, units)


@lru_cache(2**17)
def _size(name: str, amount: float | None, units: str | None) -> str | None:
    return size_label(pack_size(name, amount, units))


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 1) + 0.0  # Never -0.0.
